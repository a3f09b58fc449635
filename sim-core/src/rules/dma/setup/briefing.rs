//! A compiled scenario, described for `show`.

use super::keys::Orders;
use super::stats::Stats;
use crate::describe::Describe;
use crate::describe::briefing::{Briefing, Placement, SideBriefing};
use crate::document::fact::{Facts, facts};
use crate::engine::event::SideIndex;
use crate::rules::dma::Dma;
use crate::scenario::sides::UnitType;

impl Describe for Dma {
    fn briefing(&self) -> Briefing {
        describe(self)
    }
}

fn describe(game: &Dma) -> Briefing {
    let keys = &game.field_keys;
    let deployment: Vec<_> = (0..2).flat_map(|side| placements(game, side)).collect();
    let outside =
        |side| deployment.iter().filter(|unit| unit.side == side && !game.field.open.contains(unit.at)).count();
    let sides = (0..2).map(|side| (game.sides[side].name.clone(), describe_side(game, side, outside(side) as u32)));
    Briefing {
        field: facts! {
            "terrain" => keys.terrain.name(),
            "width" => keys.width,
            "length" => keys.length,
            "assault" => keys.assault,
            "melee" => game.constants.is_miniature.then_some("skirmish"),
        },
        units: game.unit_types.iter().map(|unit| (unit.name.clone(), describe_unit(game, unit))).collect(),
        sides: sides.collect(),
        deployment,
    }
}

fn placements(game: &Dma, side: SideIndex) -> impl Iterator<Item = Placement> {
    game.sides[side].groups.iter().zip(&game.group_ranks[side]).flat_map(move |(group, block)| {
        block.positions(group.size.most()).map(move |at| Placement { side, unit_type: group.unit_type, at })
    })
}

fn describe_unit(game: &Dma, unit: &UnitType<Stats>) -> Facts {
    let stats = &unit.stats;
    let mut facts = facts! {
        "attack" => stats.attack,
        "melee_attack" => stats.kit.is_none().then_some(stats.melee_attack),
        "defence" => stats.defence,
        "speed" => stats.speed,
        "hits" => stats.hits,
        "range" => stats.range,
        "upkeep" => stats.upkeep,
        "cost" => unit.cost,
    };
    facts.extend(describe_orders(game, stats.orders));
    facts.extend(stats.kit.iter().flat_map(|kit| kit.facts()));
    facts
}

fn describe_orders(game: &Dma, orders: Orders) -> Facts {
    facts! {
        "algorithm" => orders.algorithm.name(),
        "prey" => orders.prey.map(|prey| game.unit_types[prey].name.as_str()),
    }
}

fn describe_side(game: &Dma, index: SideIndex, excluded: u32) -> SideBriefing {
    let (side, march) = (&game.sides[index], &game.marches[index]);
    let stretches: Vec<_> =
        march.stretches.iter().map(|stretch| format!("{} for {} days", stretch.terrain.name(), stretch.days)).collect();
    let groups = side.groups.iter().zip(&game.group_ranks[index]).map(|(group, block)| {
        let mut facts = group.facts(&game.unit_types);
        facts.extend(facts! {
            "at" => block.position(0, 1).map(|at| vec![at.x, at.y]),
            "reserve" => group.keys.reserve,
            "wait" => group.keys.wait,
            "arrives" => group.keys.arrival.map(|arrival| arrival.step),
            "from" => group.keys.arrival.map(|arrival| arrival.border(side.edge).name()),
        });
        facts.extend(describe_orders(game, group.keys.orders));
        (group.name.clone(), facts)
    });
    SideBriefing {
        facts: facts! {
            "edge" => side.edge.name(),
            "break_at" => side.break_at,
            "supply" => side.keys.supply,
            "march" => stretches.iter().map(String::as_str).collect::<Vec<_>>(),
            "march_days" => march.days(),
            "excluded" => excluded,
        },
        groups: groups.collect(),
    }
}
