//! Where bought armies meet: each field at several widths and lengths.

use std::cmp::Ordering;

use sim_core::{Arena, Dice, Draft, Exact, Override, Problems, Scenario, SideIndex};

use super::{BoughtArmy, Bout, pick};

/// The tenths of its width and its length at which a field is also played, so that no answer rests on who reaches whom
/// first, or on a line that just fits.
const OTHER_SIZES: [[i64; 2]; 12] =
    [[8, 9], [8, 12], [9, 8], [9, 11], [9, 13], [10, 7], [10, 13], [11, 7], [11, 9], [11, 12], [12, 8], [12, 11]];
const AS_WRITTEN: i64 = 10;

/// The scenario on each field that is played, with the field's name.
pub type FieldDrafts<'a> = &'a [(String, Draft)];

pub(in crate::analysis) struct Field {
    pub name: String,
    /// The first is as it was written.
    pub sizes: Vec<FieldSize>,
}

pub(in crate::analysis) struct FieldSize {
    pub arena: Arena,
    /// How its length compares with the written one.
    pub length: Ordering,
}

pub(in crate::analysis) struct Fields {
    pub all: Vec<Field>,
    /// The side that stays as it was written. Its places would not fit a field of another size.
    kept: Option<SideIndex>,
}

/// A field, and one of its sizes.
#[derive(Clone, Copy)]
pub(in crate::analysis) struct Site<'a> {
    pub field: &'a Field,
    pub size: &'a FieldSize,
}

impl Field {
    pub fn as_written(&self) -> Site<'_> {
        Site { field: self, size: &self.sizes[0] }
    }

    pub fn draw(&self, dice: &mut Dice) -> Site<'_> {
        Site { field: self, size: pick(dice, &self.sizes) }
    }
}

impl Fields {
    /// The fields of the `others`, or if there are none the `own` draft's, once `changes` are made.
    pub fn new(
        own: &Draft,
        others: FieldDrafts<'_>,
        kept: Option<SideIndex>,
        changes: &[Override],
    ) -> Result<Self, Problems> {
        let named = others.iter().map(|(name, draft)| (Some(name), draft));
        let mut all = Vec::new();
        for (name, draft) in named.chain(others.is_empty().then_some((None, own))) {
            let mut sizes = vec![FieldSize { arena: draft.arena(kept, changes)?, length: Ordering::Equal }];
            for tenths in OTHER_SIZES.into_iter().filter(|_| kept.is_none()) {
                let stretch = draft.stretched_field(&sizes[0].arena, tenths.map(|it| Exact::new(it, AS_WRITTEN)))?;
                let length = tenths[1].cmp(&AS_WRITTEN);
                // The rules may allow no such size.
                sizes.extend(draft.arena(None, &[changes, &stretch].concat()).map(|arena| FieldSize { arena, length }));
            }
            let name = name.map_or(sizes[0].arena.scenario().name(), String::as_str).to_owned();
            all.push(Field { name, sizes });
        }
        Ok(Self { all, kept })
    }

    /// The scenario on the first field, in which the bought sides have no units.
    pub fn scenario(&self) -> &Scenario {
        self.all[0].sizes[0].arena.scenario()
    }

    pub fn has_kept_side(&self) -> bool {
        self.kept.is_some()
    }

    /// So many bouts between two armies, on fields and sizes that are drawn by lot. Those that are alike come together.
    pub fn bouts<'a>(&'a self, armies: [&'a BoughtArmy; 2], count: u64, dice: &mut Dice) -> Vec<Bout<'a>> {
        let first = dice.below(2);
        let draw = |number: u64| {
            let field = dice.below(self.all.len() as u64) as usize;
            (field, dice.below(self.all[field].sizes.len() as u64) as usize, number % 2)
        };
        let mut drawn: Vec<_> = (first..first + count).map(draw).collect();
        drawn.sort_unstable();
        let site = |field: usize, size: usize| Site { field: &self.all[field], size: &self.all[field].sizes[size] };
        drawn.into_iter().map(|(field, size, number)| self.bout(site(field, size), armies, number)).collect()
    }

    /// Battle `number` between two armies. Unless one side is kept, they change sides from each number to the next.
    pub fn bout<'a>(&self, site: Site<'a>, [own, enemy]: [&'a BoughtArmy; 2], number: u64) -> Bout<'a> {
        Bout { site, own, enemy, side: self.kept.map_or((number % 2) as SideIndex, |kept| 1 - kept) }
    }

    /// Fails unless every field, as it was written, has room for `army` against its like or against the side that is kept.
    pub fn check_room(&self, army: &BoughtArmy) -> Result<(), (&Field, Problems)> {
        let kept_side = BoughtArmy::KEPT_SIDE;
        let armies = [army, if self.has_kept_side() { &kept_side } else { army }];
        self.all.iter().try_for_each(|field| {
            self.bout(field.as_written(), armies, 0).line_up().map(drop).map_err(|problems| (field, problems))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_played_at_other_widths_and_lengths_with_its_ground_stretched() {
        let text = "rules = 'dma'
            field = { width = 20, length = 10, relief = [{ x = [10, 19], y = [0, 9], height = 1 }] }
            units.spear = { attack = 5, defence = 5, speed = 1 }";
        let fields = Fields::new(&Draft::parse("test", text).unwrap(), &[], None, &[]).unwrap();
        assert_eq!(fields.all[0].sizes.len(), 1 + OTHER_SIZES.len());
        for (size, [width, length]) in fields.all[0].sizes[1..].iter().zip(OTHER_SIZES) {
            let (ground, values) = (size.arena.scenario().ground(), size.arena.scenario().values());
            assert_eq!([ground.width, ground.length].map(|cells| cells as i64), [2 * width, length]);
            assert_eq!(values["field.relief[0].x"], format!("[{width}, {}]", 2 * width - 1));
        }
    }
}
