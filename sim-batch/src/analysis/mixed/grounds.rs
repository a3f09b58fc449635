//! Where the random armies meet: each field at each budget, and each of those at several lengths.

use std::cmp::Ordering;

use sim_core::{Arena, Draft, Exact, Problem, Setting};

use crate::analysis::market::{Army, Bout};
use crate::error::Error;

/// A field is also played at these tenths of its length, so that no price rests on who reaches whom first.
const LENGTHS_IN_TENTHS: [i64; 7] = [7, 8, 9, 10, 11, 12, 13];
const AS_WRITTEN: i64 = 10;

/// One field at one budget.
pub(super) struct Ground {
    pub field: String,
    pub budget: f64,
    /// The lengths that have room for an army, as places in [`Grounds::arenas`].
    pub arenas: Vec<usize>,
}

pub(super) struct Grounds {
    pub all: Vec<Ground>,
    /// Each with how its length compares with the written one.
    pub arenas: Vec<(Arena, Ordering)>,
}

impl Grounds {
    /// `usual_army` is what a budget buys of a usual unit type. A length with no room for two of them is left out.
    pub fn new(fields: &[(&str, &Draft)], budgets: &[f64], usual_army: impl Fn(f64) -> Army) -> Result<Self, Error> {
        let mut grounds = Self { all: Vec::new(), arenas: Vec::new() };
        for &(field, draft) in fields {
            let first = grounds.arenas.len();
            grounds.arenas.push((draft.arena(None, &[])?, Ordering::Equal));
            for tenths in LENGTHS_IN_TENTHS.into_iter().filter(|&tenths| tenths != AS_WRITTEN) {
                let changes = draft.stretched_field(&grounds.arenas[first].0, Exact::new(tenths, AS_WRITTEN))?;
                // The rules may allow no such length.
                grounds.arenas.extend(draft.arena(None, &changes).map(|arena| (arena, tenths.cmp(&AS_WRITTEN))));
            }
            for &budget in budgets {
                let army = usual_army(budget);
                let line_up = |arena: usize| {
                    Bout { arena: &grounds.arenas[arena].0, own: &army, enemy: Some(&army), side: 0 }.line_up()
                };
                if let Err(problems) = line_up(first) {
                    let why = problems.iter().next().map_or("", Problem::message);
                    let cause = format!("this buys more than `{field}` allows a side: {why}");
                    return Err(Problem::about(Setting::Budget, budget, cause)
                        .fix("lower the budget, or enlarge the field")
                        .into());
                }
                let arenas = (first..grounds.arenas.len()).filter(|&arena| line_up(arena).is_ok()).collect();
                grounds.all.push(Ground { field: field.to_owned(), budget, arenas });
            }
        }
        Ok(grounds)
    }

    pub fn least_budget(&self) -> f64 {
        self.all.iter().map(|ground| ground.budget).fold(f64::INFINITY, f64::min)
    }
}
