//! What `check` found, in sentences that the terminal and the reports share.

use std::path::Path;

use serde::Serialize;
use sim_batch::Error;
use sim_batch::gate::{Band, Bands, Change, Drift, FigureShift, ShareShift, Status};

use super::words::{counted, decimal, percent, points};

/// More changed values than this are left to `--json`.
const LISTED_CHANGES: usize = 12;

/// One file's check.
#[derive(Serialize)]
pub struct Checked {
    pub file: String,
    pub passed: bool,
    #[serde(flatten)]
    pub finding: Finding,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Finding {
    Baseline {
        #[serde(flatten)]
        drift: Box<Drift>,
        /// The overrides in force.
        set: Vec<String>,
        /// The command that replays a telling battle.
        replay: Option<String>,
    },
    Expect(Bands),
    Error {
        status: &'static str,
        error: String,
    },
}

impl Finding {
    pub fn error(error: Error) -> Self {
        Self::Error { status: "error", error: error.to_string() }
    }

    fn status(&self) -> Option<Status> {
        match self {
            Self::Baseline { drift, .. } => Some(drift.status),
            Self::Expect(bands) => Some(bands.status),
            Self::Error { .. } => None,
        }
    }
}

impl Checked {
    pub fn new(path: &Path, mut finding: Finding, is_exact: bool) -> Self {
        let file = path.display().to_string();
        if let Finding::Error { error, .. } = &mut finding
            && !error.contains(&file)
        {
            *error += &format!("\n  note: this is for {file}");
        }
        Self { file, passed: finding.status().is_some_and(|status| status.passes(is_exact)), finding }
    }

    pub fn error(&self) -> Option<&str> {
        if let Finding::Error { error, .. } = &self.finding { Some(error) } else { None }
    }

    /// The result in a few words.
    pub fn result(&self) -> String {
        match self.finding.status() {
            None => "could not be checked".to_owned(),
            Some(status @ Status::NoShift) if !self.passed => {
                format!("{}, but --exact demands the same", status.name())
            }
            Some(Status::NoShift) if matches!(&self.finding, Finding::Baseline { drift, .. } if drift.has_detected_a_shift()) => {
                "different rows, no shift detected beyond the tolerance".to_owned()
            }
            Some(status) => status.name().to_owned(),
        }
    }

    /// The evidence, a sentence at a time.
    pub fn details(&self) -> Vec<String> {
        let sentences = match &self.finding {
            Finding::Baseline { drift, set, .. } => {
                let overrides = (!set.is_empty()).then(|| format!("Overridden: {}.", set.join(", ")));
                drift_details(drift).into_iter().chain(overrides).collect()
            }
            Finding::Expect(bands) => band_details(bands),
            Finding::Error { error, .. } => error.lines().map(str::to_owned).collect(),
        };
        // A baseline's file can hold anything.
        sentences.into_iter().map(|sentence| sentence.replace(char::is_control, " ")).collect()
    }

    pub fn replay(&self) -> Option<&str> {
        if let Finding::Baseline { replay, .. } = &self.finding { replay.as_deref() } else { None }
    }

    /// The evidence and the replay command.
    pub fn lines(&self) -> Vec<String> {
        self.details().into_iter().chain(self.replay().map(|command| format!("A telling battle: {command}"))).collect()
    }
}

pub fn render(checks: &[Checked]) -> String {
    let mut text = String::new();
    for check in checks {
        text += &format!("{}  {}: {}\n", if check.passed { "pass" } else { "FAIL" }, check.file, check.result());
        if check.error().is_none() {
            text.extend(check.lines().iter().map(|line| format!("      {line}\n")));
        }
    }
    format!("{text}\n{}{}\n", advice(checks).map(|line| format!("{line}\n")).unwrap_or_default(), verdict(checks))
}

pub fn verdict(checks: &[Checked]) -> String {
    let (failed, all) = (checks.iter().filter(|check| !check.passed).count(), counted(checks.len() as u64, "check"));
    if failed == 0 { format!("{all} passed.") } else { format!("{failed} of {all} failed.") }
}

pub fn advice(checks: &[Checked]) -> Option<&'static str> {
    let has_drifted =
        |check: &Checked| !check.passed && matches!(check.finding.status(), Some(Status::Moved | Status::NoShift));
    let advice = "If the change is meant, renew the baselines with `battlesim baseline --refresh FOLDER`.";
    checks.iter().any(has_drifted).then_some(advice)
}

fn drift_details(drift: &Drift) -> Vec<String> {
    let played = format!("{} from seed {}", counted(drift.runs, "battle"), drift.seed);
    let recorded = format!("{} from seed {}", counted(drift.baseline_runs, "battle"), drift.baseline_seed);
    let mut lines = vec![match drift.status {
        Status::Identical => format!("Every row of {played} is the same."),
        _ if played == recorded => format!("{played}, as in the baseline. Intervals are 95%."),
        _ => format!("{played}, against the baseline's {recorded}. Intervals are 95%."),
    }];
    let ending = |shift: &ShareShift| if shift.moved { "." } else { ", which is within the tolerance." };
    let rates = drift.rates.iter().filter(|rate| rate.shift.detected);
    lines.extend(rates.map(|rate| format!("{}: {}{}", rate.measure, share(&rate.shift), ending(&rate.shift))));
    lines.extend(drift.distributions.iter().filter(|it| it.shift.detected).map(|it| figure(it) + ending(&it.shift)));
    let [rate, distribution] =
        [drift.could_miss.rate, drift.could_miss.distribution].map(|share| (1000.0 * share).ceil() / 10.0);
    match drift.status {
        Status::NoShift => lines.push(format!(
            "It could have missed a shift of up to {rate} points in a rate, or {distribution} in the length or the losses."
        )),
        // A change that is in force, but that none of these battles showed, is rarer than this 99 times in 100.
        Status::Identical => lines[0] += &format!(
            " It could have missed a change to {} of battles at most.",
            percent(1.0 - 0.01_f64.powf(1.0 / drift.runs as f64))
        ),
        Status::Undecided => lines.push("Any shift at all could have been missed; raise --runs.".to_owned()),
        _ => {}
    }
    lines.extend(drift.changes.iter().take(LISTED_CHANGES).map(change));
    if drift.changes.len() > LISTED_CHANGES {
        lines.push(format!("{} more values differ; --json lists them.", drift.changes.len() - LISTED_CHANGES));
    }
    if drift.engine_changed && drift.status != Status::Identical {
        lines.push("The baseline was made by another revision of the engine.".to_owned());
    }
    if drift.changes.is_empty()
        && drift.status != Status::Identical
        && (drift.status == Status::Moved || played == recorded)
    {
        lines.push("No value of the scenario differs from the baseline's.".to_owned());
    }
    lines
}

fn share(shift: &ShareShift) -> String {
    let [before, after] = [shift.baseline.rate, shift.current.rate].map(percent);
    let [estimate, low, high] = [shift.estimate, shift.low, shift.high].map(points);
    format!("from {before} to {after}, {estimate} points ({low} to {high})")
}

fn figure(figure: &FigureShift) -> String {
    let FigureShift { measure, at_most, baseline_mean, current_mean, .. } = figure;
    let difference =
        figure.mean_difference.map(|it| format!(", {:+.2} ({:+.2} to {:+.2})", it.estimate, it.low, it.high));
    format!(
        "{measure}: the mean went from {baseline_mean:.2} to {current_mean:.2}{}; the share with at most {at_most} went {}",
        difference.unwrap_or_default(),
        share(&figure.shift)
    )
}

fn change(Change { path, baseline, current, .. }: &Change) -> String {
    let [before, after] = [baseline, current].map(|value| value.as_deref().unwrap_or("not given"));
    format!("{path} was {before}, and is {after}.")
}

fn band_details(found: &Bands) -> Vec<String> {
    let (battles, confidence) = (counted(found.runs, "battle"), percent(found.confidence));
    let heading = format!("{battles} from seed {}. Intervals are {confidence}.", found.seed);
    let advice = (found.status == Status::Undecided).then(|| "Raise --runs, or widen the band.".to_owned());
    [heading].into_iter().chain(found.bands.iter().map(band)).chain(advice).collect()
}

fn band(band: &Band) -> String {
    let measured = |value: f64| if band.is_rate { percent(value) } else { format!("{value:.2}") };
    let [least, most] =
        band.expected.map(|end| if band.is_rate { decimal(100.0 * end.to_f64()) + "%" } else { end.to_string() });
    let interval = band.low.zip(band.high).map(|(low, high)| format!(" ({} to {})", measured(low), measured(high)));
    let (path, estimate) = (&band.path, measured(band.estimate));
    format!("{path} is {estimate}{}, against {least} to {most}: {}.", interval.unwrap_or_default(), band.status.name())
}
