//! Text maps: two characters to a tile, north at the top.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::{AnsiColor, Color};
use sim_core::{Condition, Ground, Position, SideIndex, Stage, Surface, Tile};

/// A larger field is drawn with several tiles to a square.
const MOST_SQUARES_ACROSS: usize = 64;
const MOST_SQUARES_DOWN: usize = 100;
const SIDE_COLOURS: [AnsiColor; 2] = [AnsiColor::Yellow, AnsiColor::Cyan];

/// A unit on the map.
#[derive(Clone, Copy)]
pub struct Piece {
    pub side: SideIndex,
    pub unit_type: usize,
    pub at: Position,
    pub condition: Option<Condition>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Crop {
    WholeField,
    RowsWithUnits,
}

/// How one scenario's maps look.
pub struct Style {
    /// A letter for each unit type in the scenario, which is a capital for the first side.
    letters: Vec<char>,
    /// For each side, its name and what its letters mean.
    keys: [String; 2],
    /// The commonest height, which is drawn as a dot.
    plain_height: i32,
    /// Tiles along the side of a square.
    scale: usize,
}

impl Style {
    pub fn new(stage: &Stage) -> Self {
        let (ground, letters) = (&stage.ground, letters(stage));
        let keys = [0, 1].map(|side| {
            let types = stage.unit_types.iter().zip(&letters).filter(|(card, _)| card.is_fielded[side]);
            let meanings: Vec<_> =
                types.map(|(card, &letter)| format!("{} {}", symbol(side, letter), card.name)).collect();
            format!("{}: {}", stage.side_names[side], meanings.join(", "))
        });
        let mut heights = BTreeMap::<i32, usize>::new();
        ground.tiles.iter().for_each(|tile| *heights.entry(tile.height).or_default() += 1);
        let plain_height =
            heights.into_iter().max_by_key(|&(height, tiles)| (tiles, height == 0)).map_or(0, |most| most.0);
        let scale = ground.width.div_ceil(MOST_SQUARES_ACROSS).max(ground.length.div_ceil(MOST_SQUARES_DOWN));
        Self { letters, keys, plain_height, scale }
    }

    pub fn draw(&self, ground: &Ground, pieces: impl Iterator<Item = Piece>, crop: Crop) -> String {
        let square_of = |piece: &Piece| {
            let index = ground.index_of(piece.at);
            (index / ground.width / self.scale, index % ground.width / self.scale)
        };
        let pieces: BTreeMap<_, _> = pieces.map(|piece| (square_of(&piece), piece)).collect();
        let (across, top) = (ground.width.div_ceil(self.scale), (ground.length - 1) / self.scale);
        let rows = match (crop, pieces.keys().next(), pieces.keys().next_back()) {
            (Crop::RowsWithUnits, Some(south), Some(north)) => south.0.saturating_sub(1)..=top.min(north.0 + 1),
            _ => 0..=top,
        };
        // A square is labelled if a whole cell or step begins in it.
        let label = |square: usize| {
            let (start, size) =
                (square as i32 * self.scale as i32 * ground.tile_size, self.scale as i32 * ground.tile_size);
            let measures = (start + ground.measure - 1) / ground.measure;
            if measures * ground.measure < start + size { measures.to_string() } else { String::new() }
        };
        let mut map = String::new();
        for row in rows.rev() {
            let square = |column| match pieces.get(&(row, column)) {
                Some(piece) => format!(
                    "{}{}",
                    symbol(piece.side, self.letters[piece.unit_type]),
                    piece.condition.map_or(' ', mark)
                ),
                None => self.paint(self.most_striking(ground, row, column)),
            };
            map += format!("{:>4} {}", label(row), (0..across).map(square).collect::<String>()).trim_end();
            map.push('\n');
        }
        let every = (ground.measure / ground.tile_size).max(1) as usize;
        let every = if every == 1 { 5 } else { every };
        let ruler: String =
            (0..across).step_by(every).map(|column| format!("{:<1$}", label(column), 2 * every)).collect();
        format!("{map}     {}\n", ruler.trim_end())
    }

    pub fn legend(&self, ground: &Ground, conditions: &[Condition]) -> String {
        let mut notes = vec![format!(". height {}", self.plain_height)];
        if ground.tiles.iter().any(|tile| tile.height != self.plain_height) {
            notes.push("other heights as numbers (++ above 9, -- below -9)".to_owned());
        }
        let surfaces: BTreeSet<_> =
            ground.tiles.iter().filter_map(|tile| Some((pattern(tile.surface)?, tile.surface.name()))).collect();
        notes.extend(surfaces.into_iter().map(|(pattern, meaning)| format!("{} {meaning}", pattern.trim_end())));
        notes.extend(conditions.iter().map(|&condition| format!("{} {}", mark(condition), condition.name())));
        notes.extend((self.scale > 1).then(|| format!("each square is {0} x {0} tiles", self.scale)));
        format!("  {}\n  {}\n  {}\n", self.keys[0], self.keys[1], notes.join(", "))
    }

    /// A thin wall must not vanish from a small map.
    fn most_striking(&self, ground: &Ground, row: usize, column: usize) -> Tile {
        let span = |square: usize, tiles: usize| square * self.scale..tiles.min((square + 1) * self.scale);
        let tiles = span(row, ground.length)
            .flat_map(|y| span(column, ground.width).map(move |x| ground.tiles[y * ground.width + x]));
        tiles.max_by_key(|tile| (tile.surface, (tile.height - self.plain_height).abs())).expect("a square holds a tile")
    }

    fn paint(&self, tile: Tile) -> String {
        match (pattern(tile.surface), tile.height) {
            (Some(pattern), _) => pattern.to_owned(),
            (None, height) if height == self.plain_height => ". ".to_owned(),
            (None, 10..) => "++".to_owned(),
            (None, ..=-10) => "--".to_owned(),
            (None, height) => format!("{height:<2}"),
        }
    }
}

/// A letter for each unit type, from its name if it can be.
pub fn letters(stage: &Stage) -> Vec<char> {
    let mut letters = Vec::new();
    for card in &stage.unit_types {
        let own = card.name.chars().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase());
        let free = own.chain('a'..='z').find(|letter| !letters.contains(letter));
        letters.push(if card.is_fielded.contains(&true) { free.unwrap_or('z') } else { '?' });
    }
    letters
}

fn symbol(side: SideIndex, letter: char) -> String {
    let colour = anstyle::Style::new().bold().fg_color(Some(Color::Ansi(SIDE_COLOURS[side])));
    format!("{colour}{}{colour:#}", if side == 0 { letter.to_ascii_uppercase() } else { letter })
}

fn pattern(surface: Surface) -> Option<&'static str> {
    match surface {
        Surface::Outside => Some("##"),
        Surface::Bridge => Some("=="),
        Surface::Ramp => Some("//"),
        Surface::Forest => Some("* "),
        Surface::GentleHill => Some("^ "),
        Surface::SteepHill => Some("^^"),
        Surface::Village => Some("()"),
        Surface::Town => Some("[]"),
        Surface::Water => Some("~~"),
        Surface::Swamp => Some("%%"),
        Surface::Ford => Some("~."),
        Surface::Rubble => Some(";;"),
        Surface::Wall => Some("##"),
        Surface::Gate => Some("||"),
        _ => None,
    }
}

fn mark(condition: Condition) -> char {
    match condition {
        Condition::Stuck => '~',
        Condition::Wounded => '\'',
        Condition::Building => '+',
        Condition::Hidden => '?',
        Condition::Dismounted => '_',
        Condition::Wavering => ':',
        Condition::Weakened => ',',
        _ => '!',
    }
}
