//! "Between battles" in a skirmish.

use super::{Row, column, compile, rows};

/// Nobody moves, so the battles are drawn and only the dates tell.
const PEACE: &str = "rules = 'skirmish'
    max_steps = 1
    units.man = { algorithm = 'hold' }
    units.bought = { algorithm = 'hold' }
    sides.red.groups = { men = { unit = 'man', count = 12 }, bought = { unit = 'bought', count = 0 } }
    sides.blue.groups.men = { unit = 'man', count = 12 }
    campaign.sides.red.recruits = 'men'
    [[battles]]
    repeat = 2";

/// Red's one man strikes first, and hits the torso of blue's, who is unarmed. Blue gains a new man at each date.
const DUEL: &str = "rules = 'skirmish'
    moves_first = 'red'
    [constants]
    blow_chance = 1
    state_figures = 0
    holding.village.own = { warriors = 1, civilians = 0 }
    wound = { head.share = 0, neck.share = 0, arm.share = 0, leg.share = 0, torso = { light = 0, heavy = 0, killed = 1 } }
    [units]
    champion = { gear = ['sword'] }
    victim = { algorithm = 'hold' }
    [sides]
    red.groups.men = { unit = 'champion', count = 1, at = [5, 6.9] }
    blue.groups.men = { unit = 'victim', count = 1, at = [5, 7.1] }
    [campaign.holdings]
    lost_already = { kind = 'town', owner = 'red' }
    home = { kind = 'village', owner = 'blue' }
    [[battles]]
    prize = 'lost_already'
    repeat = 8";
const BARREN_TOWN: [&str; 2] = ["constants.holding.town.own.warriors=0", "constants.holding.town.own.civilians=0"];
const WOUNDING: [&str; 2] = ["constants.wound.torso.heavy=1", "constants.wound.torso.killed=0"];

fn duel(changes: &[&str], name: &str) -> Vec<f64> {
    column(DUEL, &[&BARREN_TOWN[..], changes].concat(), name)
}

fn after_a_date(changes: &[&str]) -> Row {
    rows(&compile(PEACE, changes), 0).swap_remove(0)
}

/// What red has gained: warriors, stripes and civilians.
fn gains(changes: &[&str]) -> [f64; 3] {
    let row = after_a_date(changes);
    [row["red_strength"] - 12.0, row["red_stripes"], row["red_civilians"] - 5.0]
}

#[test]
fn a_state_gains_three_figures_at_each_change_of_date_as_it_likes() {
    assert_eq!(gains(&[]), [3.0, 0.0, 0.0]);
    assert_eq!(gains(&["campaign.sides.red.new_civilians=2"]), [1.0, 0.0, 2.0]);
    assert_eq!([0, 2].map(|dates| gains(&[&format!("battles[0].dates={dates}")])[0]), [0.0, 6.0]);
    assert_eq!(column(PEACE, &[], "red_start"), [12.0, 15.0]);
}

#[test]
fn under_feudal_division_it_gains_by_its_holdings() {
    for (kind, own, captured) in [
        ("town", [1.0, 0.0, 2.0], [1.0, 0.0, 1.0]),
        ("castle", [2.0, 2.0, 0.0], [1.0, 0.0, 0.0]),
        ("village", [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]),
    ] {
        let with =
            |owner| gains(&[&format!("campaign.holdings.H={{ kind = '{kind}', owner = '{owner}', held_by = 'red' }}")]);
        assert_eq!([with("red"), with("blue")], [own, captured], "{kind}");
    }
}

#[test]
fn holdings_change_hands_to_the_winner() {
    assert_eq!(duel(&[], "blue_holdings")[0], 1.0);
    assert_eq!(duel(&["battles[0].prize=home"], "red_holdings")[0], 2.0);
    // With no prize named he takes the loser's least, a village, which then gives him a warrior.
    let text = DUEL.replace("prize = 'lost_already'", "");
    let row =
        &rows(&compile(&text, &[BARREN_TOWN[0], "campaign.holdings.keep={ kind = 'castle', owner = 'blue' }"]), 0)[0];
    assert_eq!([row["red_holdings"], row["red_strength"], row["blue_strength"]], [2.0, 2.0, 2.0]);
}

#[test]
fn a_house_abroad_yields_a_figure_who_serves_under_its_host() {
    let row = after_a_date(&["campaign.sides.red.houses_with_enemy=2", "campaign.sides.red.houses_abroad=1"]);
    // Three settlers, and one figure in a third state.
    assert_eq!([row["red_strength"], row["blue_strength"], row["red_abroad"]], [15.0, 17.0, 4.0]);
}

#[test]
fn a_state_keeps_five_civilians_out_of_its_reinforcements_or_its_warriors() {
    assert_eq!(gains(&["campaign.sides.red.civilians=3"]), [1.0, 0.0, 0.0]);
    assert_eq!(gains(&["campaign.sides.red.civilians=0"]), [-2.0, 0.0, 0.0]);
    // A civilian on the field is one of the five, and is replaced when he is killed.
    let changes = ["units.victim.role=civilian", "campaign.sides.blue.civilians=4", "battles[0].repeat=1"];
    let text = DUEL
        .replace("[campaign.holdings]", "blue.groups.guard = { unit = 'champion', count = 0 }\n[campaign.holdings]");
    let row = &rows(&compile(&text, &changes), 0)[0];
    assert_eq!([row["blue_died"], row["blue_civilians"], row["blue_strength"]], [1.0, 5.0, 0.0]);
}

#[test]
fn stripes_are_earned_and_make_a_professional_and_with_five_servants_a_knight() {
    assert_eq!(duel(&[], "red_stripes"), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 6.0, 6.0]);
    assert_eq!(duel(&[], "red_professionals")[2..5], [0.0, 1.0, 1.0]);
    assert_eq!(duel(&[], "red_knights")[2..5], [0.0, 1.0, 1.0]);
    let poor = ["constants.fewest_civilians=4"];
    assert_eq!((duel(&poor, "red_knights"), duel(&poor, "red_stripes")[7]), (vec![0.0; 8], 8.0));
}

#[test]
fn earned_stripes_count_in_the_next_battle() {
    // Each blow is a light wound and two make a heavy one, so in one turn only a man with two stripes fells anybody.
    let changes = ["constants.wound.torso.light=1", "constants.wound.torso.killed=0", "battles[0].max_steps=1"];
    let text = DUEL.replace("[[battles]]", "[[battles]]\nprize = 'lost_already'\n[[battles]]\nprize = 'lost_already'\nmax_steps = 99\nrepeat = 2\n[[battles]]\nmax_steps = 1");
    let winners = column(&text, &[&BARREN_TOWN[..], &changes, &["battles[0].dates=0"]].concat(), "winner");
    assert_eq!(winners[..4], [-1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn an_archer_who_hits_three_targets_is_a_sniper_from_then_on() {
    let archer = [
        "units.champion.gear=['bow']",
        "constants.near_shot_chance=1",
        "constants.far_shot_chance=1",
        "sides.red.groups.men.at=[5, 4]",
    ];
    let snipers = |targets: u32| {
        duel(&[&archer[..], &[&format!("sides.blue.groups.men.count={targets}")]].concat(), "red_snipers")
    };
    assert_eq!([snipers(2), snipers(3)], [[0.0; 8], [1.0; 8]]);
}

#[test]
fn the_heavily_wounded_return_at_a_change_of_date_unless_they_were_taken() {
    assert_eq!(duel(&WOUNDING, "blue_captives")[..3], [1.0, 2.0, 3.0]);
    // A second man far off makes it a draw, so nobody is taken.
    let text = DUEL.replace(
        "[campaign.holdings]",
        "blue.groups.far = { unit = 'victim', count = 1, at = [0, 14] }\n[campaign.holdings]",
    );
    let of = |dates: &str, name| {
        column(
            &text,
            &[&WOUNDING[..], &["max_steps=1", "constants.holding.village.own.warriors=0", dates]].concat(),
            name,
        )[..2]
            .to_vec()
    };
    assert_eq!(
        [of("battles[0].dates=0", "blue_recovering"), of("battles[0].dates=0", "blue_start")],
        [[1.0, 1.0], [2.0, 1.0]]
    );
    assert_eq!(
        [of("battles[0].dates=1", "blue_recovering"), of("battles[0].dates=1", "blue_start")],
        [[0.0, 0.0], [2.0, 2.0]]
    );
}

#[test]
fn four_prisoners_cost_a_coin_which_goes_to_their_captor() {
    let changes =
        [&WOUNDING[..], &["campaign.sides.blue.buys=['prisoners']", "constants.holding.village.own.warriors=0"]]
            .concat();
    assert_eq!(
        [duel(&changes, "blue_coins")[3], duel(&changes, "red_foreign_coins")[3], duel(&changes, "blue_captives")[3]],
        [29.0, 1.0, 0.0]
    );
}

#[test]
fn a_state_must_redeem_its_coins_with_its_property_when_they_are_presented() {
    let dear = [
        &WOUNDING[..],
        &[
            "campaign.sides.blue.buys=[{ what = 'ship', most = 1 }, 'prisoners']",
            "constants.prisoner_price=4",
            "constants.holding.village.own.warriors=0",
        ],
    ]
    .concat();
    // Blue buys a ship and its man at the first date. At the second, red presents those four coins and has the ship.
    assert_eq!(
        [duel(&dear, "red_ships")[..2].to_vec(), duel(&dear, "blue_coins")[..2].to_vec()],
        [[0.0, 1.0], [22.0, 18.0]]
    );
    assert_eq!(duel(&[&dear[..], &["campaign.sides.red.presents_coins=false"]].concat(), "red_ships")[1], 0.0);
}

#[test]
fn every_price_on_the_list() {
    // The coins that so many cost.
    let spent = |most: u32, what: &str, keys: &str| {
        let buys = format!("campaign.sides.red.buys=[{{ what = '{what}', most = {most} }}]");
        let row = after_a_date(&[&buys, &format!("units.bought={{ {keys} }}"), "campaign.sides.red.civilians=9"]);
        assert_eq!(row["red_coins"] + row["red_coins_spent"], 30.0);
        row["red_coins_spent"]
    };
    for gear in ["sword", "axe", "bow", "greaves", "bracer"] {
        assert_eq!(spent(10, "bought", &format!("gear = ['{gear}']")), 1.0, "{gear}");
    }
    for gear in ["spear", "shield", "open_helmet", "closed_helmet", "leather", "mail"] {
        assert_eq!(spent(8, "bought", &format!("gear = ['{gear}']")), 1.0, "{gear}");
    }
    let (horses, camels) = (spent(3, "bought", "mount = 'horse'"), spent(2, "bought", "mount = 'camel'"));
    assert_eq!([horses, camels, spent(1, "house", "")], [1.0; 3]);
    // A cart comes with two horses.
    assert!((spent(1, "bought", "mount = 'cart'") - 1.0 - 2.0 / 3.0).abs() < 1e-9);
    assert_eq!(
        ["gear = ['catapult'], crew = 3", "gear = ['ram']", "mount = 'elephant'"].map(|keys| spent(1, "bought", keys)),
        [2.0; 3]
    );
    assert_eq!([spent(1, "ship", ""), spent(1, "castle", ""), spent(99, "ship", "")], [4.0, 5.0, 28.0]);
    // It can spare only four of its nine civilians, and nobody here may wear knight's armour.
    assert_eq!(
        [spent(99, "house", ""), spent(9, "bought", "gear = ['knight_armour'], stripes = 4, knight = true")],
        [4.0, 0.0]
    );
}

#[test]
fn a_besieged_castle_holds_fifteen_warriors_and_a_raid_takes_fifteen() {
    let large = [
        "battles[0].dates=2",
        "campaign.holdings.keep={ kind = 'castle', owner = 'blue' }",
        "campaign.reinforcement=state",
        "battles[0].prize=keep",
    ];
    let starts = |engagement: &str| {
        ["red_start", "blue_start"].map(|name| column(PEACE, &[&large[..], &[engagement]].concat(), name)[1])
    };
    assert_eq!(
        [starts("engagement=battle"), starts("engagement=siege"), starts("engagement=raid")],
        [[18.0, 18.0], [18.0, 15.0], [15.0, 18.0]]
    );
}

#[test]
fn no_man_and_no_coin_appears_or_vanishes() {
    let text = include_str!("../../../../scenarios/campaigns/border-war.toml");
    let lavish = [
        "campaign.sides.red.buys=['prisoners', { what = 'house', most = 2 }, { what = 'archers', most = 3 }, { what = 'ship', most = 1 }, 'castle']",
        "units.archer={ gear = ['scorpion'], crew = 3 }",
        "campaign.sides.blue.houses_with_enemy=1",
        "constants.prisoner_price=2",
        "constants.healing_dates=2",
    ];
    for campaign in [compile(text, &[]), compile(text, &lavish)] {
        for rows in (0..60).map(|run| rows(&campaign, run)) {
            for (side, other) in [("red", "blue"), ("blue", "red")] {
                let mut men = 0.0;
                for row in &rows {
                    let of = |measure: &str| row[&format!("{side}_{measure}")];
                    men += of("joined") - of("died");
                    assert_eq!(
                        men,
                        ["strength", "civilians", "recovering", "captives", "abroad"].map(of).iter().sum::<f64>()
                    );
                    assert!(
                        (of("coins") + of("coins_spent") + row[&format!("{other}_foreign_coins")] - 30.0).abs() < 1e-9
                    );
                    assert!(of("died") >= of("killed") && of("civilians") >= 5.0);
                }
            }
        }
    }
}

/// The duel, with blue's nine men out of the way, and one of another role in front of the champion.
fn with_victim_of_role(role: &str, changes: &[&str], name: &str) -> Vec<f64> {
    let groups = "blue.groups.men = { unit = 'victim', count = 9, at = [0, 13] }
        blue.groups.other = { unit = 'other', count = 1,";
    let text = DUEL
        .replace("[sides]", &format!("other = {{ role = '{role}', algorithm = 'hold' }}\n[sides]"))
        .replace("blue.groups.men = { unit = 'victim', count = 1,", groups);
    column(&text, &[&BARREN_TOWN[..], &["max_steps=1"], changes].concat(), name)
}

#[test]
fn each_dead_civilian_is_restored_out_of_the_warriors_however_many_are_left() {
    for role in ["civilian", "king"] {
        let changes = ["constants.holding.village.own.warriors=0", "campaign.sides.blue.civilians=10"];
        let duel = |name| with_victim_of_role(role, &changes, name);
        assert_eq!(duel("blue_lost_other"), [1.0; 8], "{role}");
        assert_eq!(duel("blue_civilians"), [11.0; 8]);
        assert_eq!(duel("blue_strength"), [8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0]);
    }
}

#[test]
fn a_warrior_is_appointed_in_place_of_a_dead_or_captive_commander() {
    let duel = |changes: &[&str], name| with_victim_of_role("commander", changes, name);
    let breaks = "sides.blue.break_at=0.01";
    assert_eq!(duel(&[breaks], "blue_killed"), [1.0; 8]);
    assert_eq!(duel(&[breaks, WOUNDING[0], WOUNDING[1]], "blue_start_other"), [1.0; 8]);
    // With no breaking point to speak of, only the commander's death can lose these battles.
    assert_eq!(duel(&[], "winner"), [0.0; 8]);
}
