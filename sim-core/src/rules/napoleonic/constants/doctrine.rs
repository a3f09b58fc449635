//! The numbers by which units and armies decide what to do.

use super::{cm, share};
use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::House;
use crate::engine::dice::Chance;

pub(crate) struct Tactics {
    pub deploy_mm: i32,
    pub firefight_mm: i32,
    pub square_margin_mm: i32,
    pub screen_mm: i32,
    pub reserve_commits_at: i32,
}

impl Tactics {
    pub(super) fn read(c: &mut ConstantReader<'_>) -> Self {
        Self {
            deploy_mm: cm(
                c,
                House,
                "deploy_cm",
                "70",
                "The doctrine leaves march column, and sends out chains, this far from the enemy",
            ),
            firefight_mm: cm(c, House, "firefight_cm", "12", "It halts a line to fire at this range"),
            square_margin_mm: cm(
                c,
                House,
                "square_margin_cm",
                "10",
                "It forms square when cavalry is this near to being in reach",
            ),
            screen_mm: cm(c, House, "screen_cm", "12", "It keeps chains this far before their battalion"),
            reserve_commits_at: share(
                c,
                House,
                "reserve_commits_at",
                "0.25",
                "1",
                "It commits the reserve when either army is this far toward breaking",
            ),
        }
    }
}

/// What edition 2 adds.
pub(crate) struct Concert {
    /// Whether a side that does not say is concerted.
    pub is_usual: bool,
    pub cavalry_spares_squares: bool,
    pub holding_cavalry_charges: bool,
    pub late_troops_count: bool,
    pub groups_make_room: bool,
    pub tells_orders: bool,
    pub bombardment_turns: u32,
    pub outshot_by: u32,
    pub waiting_mm: i32,
    pub volley_mm: i32,
    pub defence_mm: i32,
    pub feint_mm: i32,
    pub feint_draws: Chance,
}

impl Concert {
    pub(super) fn read(c: &mut ConstantReader<'_>) -> Self {
        let mut switch = |name, default, meaning| c.flag(House, name, default, meaning);
        Self {
            is_usual: switch("concerted", true, "Whether a side acts as one army, unless its own key says otherwise"),
            cavalry_spares_squares: switch(
                "cavalry_spares_squares",
                true,
                "Whether cavalry with no other arm to wait for still leaves a steady square alone",
            ),
            holding_cavalry_charges: switch(
                "holding_cavalry_charges",
                false,
                "Whether cavalry that holds rides out to meet cavalry",
            ),
            late_troops_count: switch(
                "late_troops_count",
                false,
                "Whether troops who have not arrived count toward their army's breaking point",
            ),
            groups_make_room: switch("groups_make_room", true, "Whether units that do not fit move to where they do"),
            tells_orders: switch("tells_orders", true, "Whether a replay gives each group's first order"),
            bombardment_turns: c.whole(
                House,
                "bombardment_turns",
                30,
                0..=100,
                "The longest that a concerted attack waits while its guns fire",
            ) as u32,
            outshot_by: c.whole(
                House,
                "outshot_by",
                2,
                0..=10_000,
                "It waits no longer once guns have taken more figures from it than from the enemy, by more than this",
            ) as u32,
            waiting_mm: cm(c, House, "waiting_cm", "92", "Its infantry waits for them this far from the enemy"),
            volley_mm: cm(c, House, "volley_cm", "21", "A line in a concerted attack halts to fire at this range"),
            defence_mm: cm(c, House, "defence_cm", "40", "A defender goes to help against an enemy this near its post"),
            feint_mm: cm(c, House, "feint_cm", "60", "How far a feigned flight runs"),
            feint_draws: c.chance(
                House,
                "feint_draws",
                "0.3",
                "The chance, each turn, that a defending group goes after a feigned flight",
            ),
        }
    }
}
