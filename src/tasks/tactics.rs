//! `tactics`: would other orders do better, and how much army are they worth?

use serde::{Deserialize, Serialize};
use sim_batch::Error;
use sim_batch::analysis::{self, Cell, OrderKind, Tabular, Tactics, Worth};

use super::common::analysis::analyse;
use super::common::caveats::mostly_undecided;
use super::{Analysis, BatchRequest, Context, Findings};
use crate::load::is_standard_input;
use crate::render::words::{EVEN_SCORE, listed, percent, unsigned_points};
use crate::shell;

/// If the best orders may gain more than this, finding none that clearly do says little.
const MOST_UNSEEN_GAIN: f64 = 0.1;
/// A verdict tells of the draws if the better orders have more than this share of them.
const NOTABLE_DRAWS: f64 = 0.1;

#[derive(Serialize, Deserialize)]
pub struct Request {
    #[serde(flatten)]
    pub batch: BatchRequest,
    pub side: String,
    /// The kinds of change to try; none for all.
    pub kinds: Vec<OrderKind>,
}

#[derive(Serialize)]
pub struct Advice {
    /// The command that replays a battle with the better orders, or with those written if none are better.
    pub replay: String,
    /// Whether that command must be given the scenario on standard input.
    #[serde(skip)]
    pub is_from_standard_input: bool,
    #[serde(flatten)]
    pub tactics: Tactics,
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Analysis<Advice>, Error> {
    let source = &request.batch.scenario;
    let mut loaded = context.shelf.open(source)?;
    let scenario = loaded.compile()?;
    let kinds = if request.kinds.is_empty() { &OrderKind::ALL[..] } else { &request.kinds };
    analyse(&request.batch, request, &scenario, &loaded.inputs, Vec::new(), context, |lab| {
        let tactics = analysis::tactics(lab, &loaded.draft, &request.side, kinds)?;
        let set = [&source.set[..], &tactics.set].concat();
        let replay = shell::replay(&source.path, &set, request.batch.seed, tactics.run);
        Ok(Advice { replay, is_from_standard_input: is_standard_input(&source.path), tactics })
    })
}

impl Tabular for Advice {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        self.tactics.table()
    }
}

impl Findings for Advice {
    const COMMAND: &'static str = "tactics";

    fn verdict(&self) -> String {
        let tactics = &self.tactics;
        let mut sentences = Vec::from_iter(mostly_undecided(&tactics.undecided));
        sentences.push(if tactics.improved { with_better_orders(tactics) } else { without_better_orders(tactics) });
        if tactics.improved && tactics.after.draws > NOTABLE_DRAWS {
            sentences.push(format!("With them {} of the battles are drawn.", percent(tactics.after.draws)));
        }
        if tactics.best.enemy_strength != 1.0 {
            sentences.push(format!(
                "As written the battle is hardly in doubt, so orders were judged with {} at {} times its strength.",
                tactics.enemy, tactics.best.enemy_strength
            ));
        }
        if tactics.searched.len() < OrderKind::ALL.len() {
            sentences.push(format!("Only {} were tried.", listed(tactics.searched.iter().map(|kind| kind.name()))));
        }
        sentences.join(" ")
    }
}

fn with_better_orders(tactics: &Tactics) -> String {
    let Tactics { side, enemy, before, after, .. } = tactics;
    let opening = if tactics.hangs_on_orders {
        "The result hangs on the orders"
    } else if before.low > EVEN_SCORE && after.low > EVEN_SCORE {
        &format!("Other orders do better, but {side} is ahead either way")
    } else if before.high < EVEN_SCORE && after.high < EVEN_SCORE {
        &format!("Other orders do better, but {enemy} is ahead either way")
    } else {
        "Other orders do better, but the battle stays close"
    };
    format!(
        "{opening}: the best found take the score of {side} from {} to {}, and {enemy} must grow by {} to undo them.",
        percent(before.score),
        percent(after.score),
        worth(&tactics.worth)
    )
}

fn without_better_orders(tactics: &Tactics) -> String {
    let Tactics { side, enemy, best, .. } = tactics;
    let most_gain = unsigned_points(best.gain.high.max(0.0));
    if tactics.tried.is_empty() {
        format!("None of the orders that {side} could be given changed any battle.")
    } else if tactics.stuck {
        format!(
            "No better orders were found, but few could show: {side} scores {}, and no strength of {enemy} that was tried put the battle in doubt.",
            percent(tactics.before.score)
        )
    } else if best.gain.high > MOST_UNSEEN_GAIN {
        format!(
            "No orders were clearly better for {side}, but the best found may gain {most_gain} points: play more runs."
        )
    } else {
        let limit = match tactics.worth.high {
            Some(high) => format!("are worth {} of the army at most", percent(high)),
            None => format!("gain {most_gain} points at most"),
        };
        format!("The result does not hang on any orders that were tried for {side}: the best {limit}.")
    }
}

/// `13.0% (11.5% to 14.6%)`.
pub fn worth(worth: &Worth) -> String {
    match worth.high {
        Some(high) => format!("{} ({} to {})", percent(worth.estimate), percent(worth.low), percent(high)),
        None => format!("at least {}", percent(worth.low)),
    }
}
