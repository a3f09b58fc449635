//! Cards and scripts.

use sim_core::{Card, Event, Formation};

use super::{FAR_OFF, drill, refusal, scene};
use crate::support::watch;

#[test]
fn each_card_has_the_rulebooks_number() {
    let cards = drill("foot 500 500, orders = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]", 13, &[]).cards(0);
    let names =
        "walk quick right left line column square march disperse withdraw retreat fire attack".replace(' ', "', '");
    assert_eq!(cards, drill(&format!("foot 500 500, orders = ['{names}']"), 13, &[]).cards(0));
    assert!(cards.len() == 13 && cards.iter().all(|&(turn, card)| card as u32 == turn));
}

#[test]
fn the_cards_move_turn_and_form_a_battalion() {
    let battle = drill("foot 500 500, orders = ['walk', 'quick', 'column', 'right', 'walk', 'left', 'walk 3']", 7, &[]);
    assert_eq!(battle.strides(0), [(1, 0, 100), (2, 0, 132), (5, 114, 0), (7, 0, 30)]);
    let formed = drill("foot 500 500, orders = [6, 7, 8, 9, 5]", 5, &[]).formations(0);
    let shapes = [
        (Formation::Line, 128, 6),
        (Formation::Column, 42, 30),
        (Formation::Square, 32, 32),
        (Formation::March, 4, 160),
        (Formation::Dispersed, 400, 6),
        (Formation::Line, 128, 6),
    ];
    assert_eq!(formed, (0..).zip(shapes).collect::<Vec<_>>());
}

#[test]
fn two_cards_share_a_turn_and_must_be_two_different_actions() {
    // Forming takes three quarters of the turn, which leaves a quarter of the pace then in force.
    let battle = drill("foot 500 500, orders = ['column + walk', ['walk', 'line'], 'fire + walk']", 3, &[]);
    assert_eq!(battle.strides(0), [(1, 0, 28), (2, 0, 28), (3, 0, 50)]);
    assert_eq!(battle.cards(0)[..2], [(1, Card::Column), (1, Card::Walk)]);
    assert!(refusal(&["foot 9 9, orders = ['walk + walk']"], &[]).contains("two different actions"));
    assert!(refusal(&["foot 9 9, orders = ['line + walk + fire']"], &[]).contains("one card or two"));
}

#[test]
fn a_line_wheels_with_its_flanks_at_a_walk() {
    // 45° of a circle of 6.4 cm is 5.03 cm, which is half of its turn.
    let (_, x, y) = drill("foot 500 500, orders = ['right 45 + walk']", 1, &[]).strides(0)[0];
    assert!(x == y && (34..=35).contains(&x), "{x} {y}");
}

#[test]
fn a_script_repeats_and_then_the_doctrine_takes_over() {
    let cards = drill("foot 980 500, orders = ['stand x3', 'doctrine', 'withdraw']", 6, &[]).cards(0);
    let cards: Vec<_> = cards.into_iter().map(|(_, card)| card).collect();
    assert_eq!(cards, [Card::Fire, Card::Fire, Card::Fire, Card::Walk, Card::Withdraw, Card::Walk]);
}

#[test]
fn a_late_unit_comes_on_at_its_turn_and_begins_its_script_then() {
    let battle = drill("foot 500 500, arrives = 4, orders = ['quick']", 4, &[]);
    assert_eq!((battle.track(0), battle.cards(0)), (vec![(4, 5064, 4997), (4, 5064, 5129)], vec![(4, Card::Quick)]));
}

#[test]
fn all_cards_are_laid_before_any_is_carried_out() {
    let battle = watch(&scene(&["foot 500 400", "horse 530 400"], &["foot 500 500"], &["max_steps=5"]), 0);
    for turn in 1..=5 {
        let events = || battle.events.iter().filter(|(step, _)| *step == turn).map(|(_, event)| event);
        let is_card = |event: &Event| matches!(event, Event::Ordered { .. } | Event::Step { .. });
        assert!(events().any(|event| !is_card(event)) && !events().skip_while(|it| is_card(it)).any(is_card));
    }
}

#[test]
fn a_march_column_is_as_deep_as_the_rulebook_says() {
    let depth = |group: &str, changes: &[&str]| {
        let scenario = scene(&[&format!("{group} 500 500, formation = 'march', figures = 7")], &[FAR_OFF], changes);
        let shown = scenario.briefing().sides["red"].groups["a"]["march_depth_cm"].to_string();
        (shown, watch(&scenario, 0).formations(0)[0].1.2)
    };
    assert_eq!(depth("foot", &[]), ("7".to_owned(), 70));
    assert_eq!(depth("horse", &[]), ("35".to_owned(), 350));
    assert_eq!(depth("guns", &[]), ("17".to_owned(), 170));
    assert_eq!(depth("heavy_guns", &["units.heavy_guns.caissons=false"]), ("11".to_owned(), 110));
}

#[test]
fn a_card_that_a_unit_cannot_take_is_refused_with_its_place() {
    for (group, cause) in [
        ("horse 9 9, orders = ['square']", "light_cavalry cannot take the card `square`"),
        ("guns 9 9, orders = ['walk', 'attack']", "orders[1]`, foot_artillery cannot attack"),
        ("foot 9 9, orders = ['atack']", "did you mean `attack`"),
        ("foot 9 9, orders = [14]", "there is no card `14`"),
        ("foot 9 9, orders = ['attack + fire']", "lay it second"),
        ("foot 9 9, orders = ['fire canister']", "cannot be followed by"),
        ("foot 9 9, orders = ['walk toward east']", "only the way that it faces"),
        ("foot 9 9, status = 'G'", "unknown status"),
        ("foot 9 9, morale = 7", "from 1 to 6"),
        ("foot 999 9", "off the field"),
    ] {
        assert!(refusal(&[group], &[]).contains(cause), "{}", refusal(&[group], &[]));
    }
}

#[test]
fn what_cannot_be_meant_earns_a_warning() {
    for (enemy, change, warning) in [
        ("foot 505 499.5", "max_steps=9", "starts on top of the enemy"),
        ("foot 500 600", "constants.fire.musket.zone_1_cm=50", "ends before the one inside it"),
        ("foot 500 600", "constants.company_fewest_figures=5", "is read as 5"),
    ] {
        assert!(
            crate::support::warnings(&scene(&["foot 500 500"], &[enemy], &[change])).contains(warning),
            "{warning}"
        );
    }
    assert!(scene(&["foot 500 500"], &["foot 500 501"], &[]).warnings().is_empty());
}
