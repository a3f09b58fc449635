//! The sides and their numbers, as sentences give them.

use sim_core::{Column, Naming, SideIndex};

use super::words::{grouped, spaced};

/// The measures that count units or figures, and so stand for men.
const MEASURES_OF_MEN: [&str; 16] = [
    "start",
    "left",
    "lost",
    "kills",
    "killed",
    "wounded",
    "stunned",
    "lightly_wounded",
    "prisoners",
    "routed",
    "fled",
    "excluded",
    "march_lost",
    "pursuit_lost",
    "friendly_lost",
    "mounts_lost",
];

/// A name may be singular or plural, so a sentence that has one as its subject is in the past tense.
#[derive(Clone, Debug)]
pub struct Sides(pub Naming);

impl Sides {
    /// `the English`, or else the side's key.
    pub fn name(&self, side: SideIndex) -> &str {
        self.0.names[side].as_ref().unwrap_or(&self.0.keys[side])
    }

    /// The name of the side with this key.
    pub fn of<'a>(&'a self, key: &'a str) -> &'a str {
        self.0.keys.iter().position(|own| own == key).map_or(key, |side| self.name(side))
    }

    /// The name as a sentence or a label begins with it. A key stays as it was written.
    pub fn opening(&self, side: SideIndex) -> String {
        self.0.names[side].as_deref().map_or_else(|| self.0.keys[side].clone(), capitalised)
    }

    /// `English`: the name as a log or a legend has it.
    pub fn label(&self, side: SideIndex) -> &str {
        self.0.names[side].as_ref().map_or(&self.0.keys[side], |name| name.strip_prefix("the ").unwrap_or(name))
    }

    /// `the English vanguard`, `the Scots' horse`, `Rome's legions`.
    pub fn troops(&self, side: SideIndex, troops: &str) -> String {
        let name = self.name(side);
        let ending = match name {
            _ if self.0.names[side].is_none() => "",
            _ if ["sh", "ch", "ss", "ese"].iter().any(|ending| name.ends_with(ending)) => "",
            _ if name.ends_with('s') => "'",
            _ => "'s",
        };
        format!("{name}{ending} {}", spaced(troops))
    }

    /// `losses of the English`, `dead of the English archer`.
    pub fn figure(&self, column: &Column) -> String {
        let measure = match column.measure {
            "lost" => "losses".to_owned(),
            "killed" => "dead".to_owned(),
            other => measure_name(other),
        };
        let own = column.unit_type.as_ref().map(|unit_type| self.troops(column.side, unit_type));
        format!("{measure} of {}", own.as_deref().unwrap_or(self.name(column.side)))
    }

    pub fn is_in_men(&self) -> bool {
        self.0.men.is_some()
    }

    /// What a unit or a figure counts for.
    pub fn each(&self) -> u64 {
        self.0.men.unwrap_or(1).into()
    }

    /// What one of a `measure` of the rows counts for.
    pub fn each_of(&self, measure: &str) -> f64 {
        if MEASURES_OF_MEN.contains(&measure) { self.each() as f64 } else { 1.0 }
    }

    /// What one of a compared figure such as `red_lost` or `steps` counts for, and the places that its mean is given to.
    pub fn each_and_places(&self, figure: &str) -> (f64, usize) {
        if figure.ends_with("_lost") && self.each() > 1 { (self.each() as f64, 0) } else { (1.0, 2) }
    }

    /// So many units or figures: `1,250` if each is fifty men.
    pub fn number(&self, units: u64) -> String {
        grouped(units * self.each())
    }

    /// The same with its noun, if it is of men.
    pub fn amount(&self, units: u64) -> String {
        let noun = if units * self.each() == 1 { " man" } else { " men" };
        self.number(units) + if self.is_in_men() { noun } else { "" }
    }
}

/// A measure of the rows, as a table heads it.
pub fn measure_name(measure: &str) -> String {
    if measure == "stuck" { "turns stuck".to_owned() } else { spaced(measure) }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
