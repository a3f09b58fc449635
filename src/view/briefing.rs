//! What `show` prints.

use indexmap::IndexMap;
use sim_core::{Fact, Facts, Record, Scenario};

use super::map::{Crop, Piece, Style};
use super::table::Table;
use super::words::spaced;

pub fn render(scenario: &Scenario) -> String {
    let briefing = scenario.briefing();
    let stage = scenario.stage();
    let (style, ground) = (Style::new(&stage), stage.ground);
    let pieces = briefing.deployment.iter().map(|unit| Piece {
        side: unit.side,
        unit_type: unit.unit_type,
        at: unit.at,
        condition: None,
    });
    let description = scenario.description().map(|text| format!("{text}\n")).unwrap_or_default();
    let (name, rules, steps) = (scenario.name(), scenario.rules().name, scenario.max_steps());
    let mut sections = vec![
        format!("{name} ({rules}, at most {steps} steps)\n{description}Field: {}\n", sentence(&briefing.field)),
        style.draw(&ground, pieces, Crop::WholeField),
        style.legend(&ground, &[]),
    ];
    for (name, side) in &briefing.sides {
        sections.push(format!("{name}: {}\n{}", sentence(&side.facts), table("group", &side.groups)));
    }
    sections.push(format!("Unit types:\n{}", table("unit", &briefing.units)));
    let changed = scenario.constants().iter().filter(|constant| constant.value != constant.default).map(|constant| {
        format!(
            "{} is {} here, in place of the {} value {}.\n",
            constant.name,
            constant.value,
            constant.origin.name(),
            constant.default
        )
    });
    let expected = scenario
        .expectations()
        .iter()
        .map(|expected| format!("{} is {} to {}.\n", expected.path, expected.band.start(), expected.band.end()));
    sections.push(changed.chain(expected).collect());
    sections.push(history(scenario));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn history(scenario: &Scenario) -> String {
    let (scale, mut lines) = (scenario.scale(), Vec::new());
    let metres =
        scale.metres.map(|metres| format!(", and {metres} m to each cell, step or centimetre")).unwrap_or_default();
    lines.extend(
        (scale.men > 1 || scale.metres.is_some())
            .then(|| format!("Scale: {} men to each unit or figure{metres}.", scale.men)),
    );
    if let Some(history) = scenario.history() {
        lines.push(format!(
            "Recorded winner: {}.",
            history.winner.map_or("neither", |side| &scenario.side_names()[side])
        ));
        let record = |it: &Record| {
            format!(
                "Recorded {}: {} to {} men.",
                spaced(&scenario.columns()[it.column].name),
                it.men.start(),
                it.men.end()
            )
        };
        lines.extend(history.records.iter().map(record));
        lines.extend(history.conjecture.iter().map(|note| format!("Conjecture: {note}")));
        lines.extend(history.sources.iter().map(|note| format!("Source: {note}")));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn sentence(facts: &Facts) -> String {
    let phrase = |(key, fact): (&&str, &Fact)| match fact {
        Fact::Flag(_) => spaced(key),
        _ => format!("{} {fact}", spaced(key)),
    };
    facts.iter().filter(|(_, fact)| fact.is_notable()).map(phrase).collect::<Vec<_>>().join("; ")
}

/// Columns in which nothing is notable are left out.
fn table(heading: &str, rows: &IndexMap<String, Facts>) -> Table {
    let all_keys = rows.values().next().into_iter().flat_map(|facts| facts.keys().copied());
    let keys: Vec<_> = all_keys.filter(|key| rows.values().any(|facts| facts[key].is_notable())).collect();
    let mut table = Table::new([heading].iter().chain(&keys));
    for (name, facts) in rows {
        table.row([name.clone()].into_iter().chain(keys.iter().map(|key| facts[key].to_string())));
    }
    table
}
