//! Which warnings are errors: those of a scenario that can be played, though not as its author meant.
//!
//! A key that has no effect is one of them, unless it has an effect in some other battle that its author asked for.

use super::Draft;
use super::enlist::ARMY;
use crate::document::overrides::Override;
use crate::document::problem::{Problem, Problems};

impl Draft {
    /// Marks it as the scenario of a replay, a result or a baseline. It has been played already and cannot be mended,
    /// so it is refused only if it cannot be played at all.
    #[must_use]
    pub fn as_stored(self) -> Self {
        Self { is_stored: true, ..self }
    }

    /// Refuses a key that has no effect at any of the `points` of a sweep or a search that can be played.
    pub fn check_keys_in_use(&self, points: impl IntoIterator<Item = Vec<Override>>) -> Result<(), Problems> {
        let mut first_refusal = None;
        for changes in points {
            let Ok(warnings) = self.warnings_with(&changes) else { continue };
            match self.refuse(&warnings, &changes, true) {
                Ok(()) => return Ok(()),
                Err(problems) => first_refusal.get_or_insert(problems),
            };
        }
        first_refusal.map_or(Ok(()), Err)
    }

    /// Makes errors of the `warnings` that say that the result would not be the one that is meant. With `changes`, an
    /// idle key is left to [`Self::check_keys_in_use`].
    pub(super) fn refuse_unmeant(&self, warnings: &[Problem], changes: &[Override]) -> Result<(), Problems> {
        self.refuse(warnings, changes, changes.is_empty())
    }

    fn refuse(&self, warnings: &[Problem], changes: &[Override], judges_idle_keys: bool) -> Result<(), Problems> {
        let unmeant = warnings.iter().filter(|warning| warning.is_unmeant && !self.is_stored);
        let is_refused =
            |warning: &&Problem| !warning.is_of_idle_key || (judges_idle_keys && !self.is_excused(warning, changes));
        let errors = Problems(unmeant.filter(is_refused).cloned().collect());
        if errors.0.is_empty() {
            return Ok(());
        }
        Err(match self.roster(changes)? {
            Some(roster) => roster.sheets.blame_columns(errors),
            None => errors,
        })
    }

    /// Whether an `idle` key is no slip: its group was bought, or it is in the file and an override switched it off.
    fn is_excused(&self, idle: &Problem, changes: &[Override]) -> bool {
        let mut overrides = self.overrides.iter().chain(changes);
        if idle.file().is_none() {
            return overrides.any(|change| change.path.keys()[0] == ARMY && change.node.place.is_same(&idle.place));
        }
        let mut as_written = self.clone();
        as_written.overrides.retain(|change| change.path.keys()[0].starts_with("roster"));
        as_written.warnings_with(&[]).is_ok_and(|warnings| !idle.is_among(&warnings))
    }

    fn warnings_with(&self, changes: &[Override]) -> Result<Vec<Problem>, Problems> {
        Ok(if self.is_campaign() {
            self.campaign_with(changes)?.warnings().to_vec()
        } else {
            self.scenario_with(changes)?.warnings
        })
    }
}
