//! Reading a baseline's file, of either kind.

use serde::Serialize;
use serde_json::Value;
use sim_core::{Problem, Remedy};

use super::baseline::{Baseline, FORMAT, KIND, Origin};
use super::game::{self, GameBaseline};
use crate::job::effort::Effort;

/// What a baseline's file holds.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum AnyBaseline {
    /// How a scenario's own battle ends.
    Battle(Baseline),
    /// How even a whole game is.
    Game(GameBaseline),
}

impl AnyBaseline {
    /// Reads a baseline's file, which messages will call `name`. JSON of some other kind gives `None`.
    pub fn parse(name: &str, text: &str) -> Result<Option<Self>, Problem> {
        let damaged = |place: String, cause: &str| {
            Problem::new(place, format!("this baseline is damaged: {cause}")).remedy(Remedy::RecordBaselineAgain)
        };
        let unreadable = |error: serde_json::Error| {
            if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
                let place = format!("{name}:{}", index + 1);
                return Problem::new(place, "this baseline holds a merge conflict")
                    .fix("take either side whole, and then refresh it with `battlesim baseline --refresh`");
            }
            let message = error.to_string();
            damaged(format!("{name}:{}", error.line()), message.split(" at line ").next().unwrap_or_default())
        };
        let json: Value = serde_json::from_str(text).map_err(unreadable)?;
        // A baseline whose `kind` is damaged is still known by two of its keys, and must not be passed over.
        let has = |keys: [&str; 3]| keys.iter().filter(|key| json.get(key).is_some()).count() > 1;
        let is_of_game =
            json["kind"] == game::KIND || (json.get("values").is_some() && has(["budget", "factions", "units"]));
        if !is_of_game && json["kind"] != KIND && !has(["digest", "values", "lost"]) {
            return Ok(None);
        }
        if let Some(newer) = json["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            let cause = format!("this baseline is in format {newer}, and this version reads format {FORMAT}");
            return Err(Problem::new(name, cause).fix("use a newer battlesim"));
        }
        let (baseline, flaw) = if is_of_game {
            let game: GameBaseline = serde_json::from_str(text).map_err(unreadable)?;
            let is_sound = game.format == FORMAT && json["kind"] == game::KIND;
            (Self::Game(game), (!is_sound).then(|| format!("`format` must be {FORMAT}, and `kind` \"{}\"", game::KIND)))
        } else {
            let battle = serde_json::from_str::<Baseline>(text).map_err(unreadable)?.migrated();
            let flaw = battle.flaw();
            (Self::Battle(battle), flaw)
        };
        let runs = baseline.origin().runs;
        let of_runs = Effort::new(runs, None).is_err().then(|| format!("`runs` cannot be {runs}"));
        of_runs.or(flaw).map_or(Ok(Some(baseline)), |flaw| Err(damaged(name.to_owned(), &flaw)))
    }

    /// What was played.
    pub fn origin(&self) -> Origin<'_> {
        match self {
            Self::Battle(baseline) => baseline.origin(),
            Self::Game(baseline) => baseline.origin(),
        }
    }
}
