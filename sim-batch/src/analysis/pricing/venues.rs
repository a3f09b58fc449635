//! Where the random armies meet: each field at each budget, and each of those at several lengths.

use std::cmp::Ordering;

use sim_core::{Arena, Draft, Exact, Problem};

use crate::analysis::market::{BoughtArmy, Bout, no_room};
use crate::error::Error;

/// Each field is played at these tenths of its length, so that no price rests on who reaches whom first.
const LENGTHS_IN_TENTHS: [i64; 7] = [7, 8, 9, 10, 11, 12, 13];
const AS_WRITTEN: i64 = 10;

/// One field at one budget.
pub(super) struct Venue {
    pub field: String,
    pub budget: f64,
    /// The lengths that have room for an army, as places in [`Venues::arenas`].
    pub arenas: Vec<usize>,
}

pub(super) struct Venues {
    pub all: Vec<Venue>,
    /// Every field at every length, with how that length compares with the written one.
    pub arenas: Vec<(Arena, Ordering)>,
}

impl Venues {
    /// `usual_army` gives the army of one ordinary unit type that a budget buys. A length with no room for two such
    /// armies is left out.
    pub fn new(
        fields: &[(&str, &Draft)],
        budgets: &[f64],
        usual_army: impl Fn(f64) -> BoughtArmy,
    ) -> Result<Self, Error> {
        let mut venues = Self { all: Vec::new(), arenas: Vec::new() };
        for &(field, draft) in fields {
            let first = venues.arenas.len();
            venues.arenas.push((draft.arena(None, &[])?, Ordering::Equal));
            for tenths in LENGTHS_IN_TENTHS.into_iter().filter(|&tenths| tenths != AS_WRITTEN) {
                let changes = draft
                    .stretched_field(&venues.arenas[first].0, [Exact::whole(1), Exact::new(tenths, AS_WRITTEN)])?;
                // The rules may allow no such length.
                venues.arenas.extend(draft.arena(None, &changes).map(|arena| (arena, tenths.cmp(&AS_WRITTEN))));
            }
            for &budget in budgets {
                let army = usual_army(budget);
                let line_up = |arena: usize| {
                    Bout { arena: &venues.arenas[arena].0, own: &army, enemy: Some(&army), side: 0 }.line_up()
                };
                if let Err(problems) = line_up(first) {
                    let why = problems.iter().next().map_or("", Problem::message);
                    let cause = format!("this buys more than `{field}` allows a side: {why}");
                    return Err(no_room(budget, cause).into());
                }
                let arenas = (first..venues.arenas.len()).filter(|&arena| line_up(arena).is_ok()).collect();
                venues.all.push(Venue { field: field.to_owned(), budget, arenas });
            }
        }
        Ok(venues)
    }

    pub fn least_budget(&self) -> f64 {
        self.all.iter().map(|venue| venue.budget).fold(f64::INFINITY, f64::min)
    }
}
