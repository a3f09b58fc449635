//! The maps of `run`: where each side's units fell, and where its routs began.

use battlesim::render::chart::{Chart, MapWindow, side_tones};
use battlesim::render::page::Section;
use battlesim::render::words::{counted, percent};
use sim_batch::{BatchResults, Places, Results, Squares};

/// The section of maps; `None` if nothing happened on the field.
pub fn section(results: &Results, places: &Places) -> Option<Section> {
    let scenario = results.job().scenario();
    let names = scenario.side_names();
    let tones = side_tones(names);
    let ground = scenario.ground();
    let window = MapWindow::round(&ground, places.square, places.losses.iter().chain(&places.first_routs));
    let per_battle = |count: u64| count as f64 / places.battles as f64;

    let mut charts = Vec::new();
    let most_lost = largest(&places.losses);
    for (side, losses) in places.losses.iter().enumerate().filter(|(_, losses)| !losses.is_empty()) {
        let caption = format!(
            "On average {:.1} fell on the field in a battle. The largest spot of either side is {:.2} of them.",
            per_battle(losses.values().sum()),
            per_battle(most_lost),
        );
        charts.push(Chart::new(
            format!("Where {} fell", names[side]),
            caption,
            window.map(losses, most_lost, tones[side]),
        ));
    }
    let most_routs = largest(&places.first_routs);
    for (side, routs) in places.first_routs.iter().enumerate().filter(|(_, routs)| !routs.is_empty()) {
        let caption = format!(
            "Where its first unit ran, in the {} of battles in which one did. The largest spot of either side is {}.",
            percent(per_battle(routs.values().sum())),
            percent(per_battle(most_routs)),
        );
        let title = format!("Where the routs of {} began", names[side]);
        charts.push(Chart::new(title, caption, window.map(routs, most_routs, tones[side])));
    }

    let which = if places.battles == results.battles() { "all" } else { "the first" };
    let heading = format!("On the field, over {which} {}", counted(places.battles, "battle"));
    (!charts.is_empty()).then(|| Section { heading, ..Section::of(charts) })
}

/// The greatest count of either side, so that both sides' maps have one scale.
fn largest(counts: &[Squares; 2]) -> u64 {
    counts.iter().flat_map(Squares::values).copied().max().unwrap_or(1)
}
