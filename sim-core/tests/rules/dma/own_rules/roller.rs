//! Random formulas, each with a plain roller of the same dice.

use std::rc::Rc;

use sim_core::{Dice, Event, Purpose};

use super::text;
use crate::support::{try_compile, watch};

const FORMULAS: u64 = 300;
const ROLLS: usize = 4000;

/// Rolls a formula, given the values of the names in scope. Halves and quarters are exact in floating point.
type Roll = Rc<dyn Fn(&mut Dice, &[f64]) -> f64>;
type Formula = (String, Roll);

fn formula(text: String, roll: impl Fn(&mut Dice, &[f64]) -> f64 + 'static) -> Formula {
    (text, Rc::new(roll))
}

fn die(dice: &mut Dice, faces: f64) -> f64 {
    if faces < 1.0 { 0.0 } else { dice.below(faces as u64) as f64 + 1.0 }
}

fn truth(is_true: bool) -> f64 {
    u8::from(is_true).into()
}

fn leaf(lots: &mut Dice, names: usize) -> Formula {
    let (number, name) = (lots.below(6) as f64 + 1.0, lots.below(names as u64) as usize);
    match lots.below(7) {
        0 | 1 if names > 0 => formula(format!("n{name}"), move |_, values| values[name]),
        2 => formula(format!("{}", number / 2.0), move |_, _| number / 2.0),
        3 => formula(format!("2d{number}"), move |dice, _| die(dice, number) + die(dice, number)),
        4 => formula(format!("chance({number} / 7)"), move |dice, _| truth(die(dice, 7.0) <= number)),
        5 => formula("explode(d3)".to_owned(), |dice, _| {
            let tops = (0..11)
                .map(|_| die(dice, 3.0))
                .scan(true, |goes_on, roll| std::mem::replace(goes_on, roll == 3.0).then_some(roll));
            tops.sum()
        }),
        _ => formula(format!("d{number}"), move |dice, _| die(dice, number)),
    }
}

fn draw(lots: &mut Dice, depth: u32, names: usize) -> Formula {
    if depth == 0 {
        return leaf(lots, names);
    }
    let kind = lots.below(24);
    let [(a, x), (b, y), (c, z)] = [0, usize::from(kind == 0), 0].map(|more| {
        let depth = lots.below(depth.into()) as u32;
        draw(lots, depth, names + more)
    });
    let binary = |text: String, apply: fn(f64, f64) -> f64| {
        let (x, y) = (x.clone(), y.clone());
        formula(text, move |dice, values| apply(x(dice, values), y(dice, values)))
    };
    let repeated = |function: &str, each: fn(f64) -> f64, combine: fn(f64, f64) -> f64| {
        let (x, y) = (x.clone(), y.clone());
        formula(format!("{function}(min({a}, 5), 1 * {b})"), move |dice, values| {
            let times = x(dice, values).min(5.0) as u32;
            (0..times).map(|_| each(y(dice, values))).reduce(combine).unwrap_or(0.0)
        })
    };
    match kind {
        0 => formula(format!("let(n{names}, {a}, {b})"), move |dice, values| {
            let value = x(dice, values);
            y(dice, &[values, &[value]].concat())
        }),
        1 | 2 => binary(format!("({a} + {b})"), |x, y| x + y),
        3 => binary(format!("({a} - {b})"), |x, y| x - y),
        4 => binary(format!("(min({a}, 4) * min({b}, 4))"), |x, y| x.min(4.0) * y.min(4.0)),
        5 => binary(format!("floor({a} / max(1, {b}))"), |x, y| (x / y.max(1.0)).floor()),
        6 => binary(format!("({a} >= {b})"), |x, y| truth(x >= y)),
        7 => binary(format!("({a} < {b})"), |x, y| truth(x < y)),
        8 => binary(format!("({a} = {b})"), |x, y| truth(x == y)),
        9 => binary(format!("({a} - 1 and not {b} > 2)"), |x, y| truth(x != 1.0 && y <= 2.0)),
        10 => binary(format!("({a} > 3 or {b} <= 1)"), |x, y| truth(x > 3.0 || y <= 1.0)),
        11 => binary(format!("(ceil({a} / 2) + abs(round({b} / 2 - 2)))"), |x, y| {
            (x / 2.0).ceil() + (y / 2.0 - 2.0).round().abs()
        }),
        12 | 13 => repeated("count", |value| truth(value != 0.0), |x, y| x + y),
        14 | 15 => repeated("sum", |value| value, |x, y| x + y),
        16 => repeated("best", |value| value, f64::max),
        17 => repeated("worst", |value| value, f64::min),
        18 | 19 => formula(format!("reroll({a}, {b})"), move |dice, values| {
            let first = x(dice, values);
            if first <= y(dice, values) { x(dice, values) } else { first }
        }),
        20 => formula(format!("d(min({a}, 9))"), move |dice, values| {
            let faces = x(dice, values).min(9.0);
            die(dice, faces)
        }),
        21 => formula(format!("pick({a}, {b}, 7, {c})"), move |dice, values| match x(dice, values) {
            ..2.0 => y(dice, values),
            2.0..3.0 => 7.0,
            _ => z(dice, values),
        }),
        _ => formula(format!("if({a} > 2, {b}, {c})"), move |dice, values| {
            if x(dice, values) > 2.0 { y(dice, values) } else { z(dice, values) }
        }),
    }
}

/// The greatest gap between the shares of `rolls` and the `chances` of at most each amount must be within what chance
/// gives once in a million times.
#[track_caller]
fn assert_fits(rolls: &[usize], chances: &[f64], what: &str) {
    assert!(rolls.iter().all(|&roll| chances.get(roll) > Some(&0.0)), "{what}");
    let gap = |most: usize| {
        let share = rolls.iter().filter(|&&roll| roll <= most).count() as f64 / rolls.len() as f64;
        (share - chances[..=most].iter().sum::<f64>()).abs()
    };
    let greatest = (0..=*rolls.iter().max().unwrap()).map(gap).fold(0.0, f64::max);
    assert!(greatest < 2.7 / (rolls.len() as f64).sqrt(), "{what}: {greatest}");
}

#[test]
fn exact_distributions_and_battles_agree_with_a_plain_roller() {
    let mut played = 0;
    for number in 0..FORMULAS {
        let mut dice = Dice::new(1, Purpose::Design, number);
        let steps: Vec<_> = (0..=dice.below(3) as usize).map(|earlier| draw(&mut dice, 3, earlier)).collect();
        let written: String =
            steps.iter().enumerate().map(|(index, (text, _))| format!("n{index} = '{text}', ")).collect();
        let change = format!("mechanics.blow={{ {written}damage = 'min(n{}, 40) * power' }}", steps.len() - 1);
        let changes = [&change, "max_steps=200", "units.wall.power=1"];
        let scenario =
            try_compile(&text(&["wall 5 5"], &["wall 5 6"]), &changes).unwrap_or_else(|error| panic!("{error}"));
        let chances = scenario.odds("man", "man", None).unwrap().damage;
        let roll = |_| {
            steps
                .iter()
                .fold(Vec::new(), |values, (_, roll)| [&values[..], &[roll(&mut dice, &values)]].concat())
                .pop()
                .unwrap()
                .min(40.0) as usize
        };
        assert_fits(&Vec::from_iter((0..ROLLS).map(roll)), &chances, &change);
        let damage = |event: &Event| {
            if let Event::Attacked { damage, .. } = event { damage.map(|it| it as usize) } else { None }
        };
        let dealt: Vec<_> = watch(&scenario, 0).pick(damage).map(|(_, damage)| damage).collect();
        if !dealt.is_empty() {
            assert_fits(&dealt, &chances, &change);
            played += 1;
        }
    }
    assert!(played > FORMULAS * 3 / 4, "{played}");
}
