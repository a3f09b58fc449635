//! The picture of `price`.

use battlesim::render::chart::{Axis, Chart, INTERVAL_CAPTION, Row, Rows, Tone, Unit};
use battlesim::render::page::Section;
use battlesim::render::words::{EVEN_SCORE, cost};
use sim_batch::analysis::Prices;

pub fn sections(prices: &Prices) -> Vec<Section> {
    let mut rows = Vec::new();
    for (name, price) in &prices.units {
        let worth = price.fair_cost.map_or("no fair cost".to_owned(), |fair| format!("worth {}", cost(fair)));
        let worth = if price.is_unsettled() { "unsettled".to_owned() } else { worth };
        let anchor = if *name == prices.anchor { " (the anchor)" } else { "" };
        rows.push(Row {
            // A ratio scale has no place for 0.
            ring: (price.cost > 0.0).then_some(price.cost),
            dot: price.confirmed_cost(),
            interval: price.low.zip(price.high).filter(|_| !price.is_unsettled()),
            band: price.spread_low.zip(price.spread_high).filter(|&(low, high)| low > 0.0 && high > low),
            ..Row::new(name, format!("costs {}, {worth}{anchor}", cost(price.cost)), Tone::Ink)
        });
    }
    let rows = Rows::fitted("cost, on a ratio scale", Unit::Ratio, None, rows);
    let caption =
        "Each stroke spans the costs that are consistent with an even score. A ring to the left of it is a bargain.";
    let chart = Chart::new("Cost against fair cost", caption, rows);
    let chart = chart.key("ring", Tone::Ink, "cost").key("dot", Tone::Ink, "fair cost");
    let chart = chart.key("band", Tone::Ink, "spread over fields and budgets");
    vec![Section::of(vec![chart, scores(prices)])]
}

fn scores(prices: &Prices) -> Chart {
    let mut rows = Vec::new();
    for (name, price) in &prices.units {
        let Some(after) = &price.after else { continue };
        rows.push(Row {
            ring: price.before.map(|before| before.score),
            dot: Some(after.score),
            ..Row::of_score(name, if price.is_unsettled() { Tone::Warm } else { Tone::Ink }, after)
        });
    }
    let rows = Rows { axis: Axis::shares("score of random armies that have it"), reference: Some(EVEN_SCORE), rows };
    let chart = Chart::new("The check on fresh battles", INTERVAL_CAPTION, rows);
    chart.key("ring", Tone::Ink, "at the old costs").key("dot", Tone::Ink, "at the fair costs")
}
