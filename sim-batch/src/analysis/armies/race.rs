//! The search for the best reply to a mix of armies: many candidates play a few battles, and the better ones more.

use indexmap::IndexSet;
use sim_core::{Arena, Dice, Purpose, SideIndex};

use super::candidates::{Breeder, Demand, Mutation};
use crate::analysis::market::{BoughtArmy, Bout, BoutResult, Bouts, Market, Purse, fraction};
use crate::error::Error;
use crate::stats::score::WinCounts;

/// At the usual effort: how many candidates are left at each stage, and the battles that each has played by its end.
const STAGES: [(f64, f64); 5] = [(80.0, 4.0), (28.0, 12.0), (12.0, 32.0), (5.0, 72.0), (3.0, 120.0)];
/// After the stage with this index, mutations of the leading candidates join the race.
const BREEDING_STAGE: usize = 1;
/// At the usual effort, this many mutations join a race.
const OFFSPRING: f64 = 20.0;
/// The mutations that join a race are bred from this many of its leaders.
const BREEDERS: usize = 4;
const FEWEST_CANDIDATES: usize = 3;
/// In a candidate's merit, its margin of losses weighs as much as this many battles. It says more than a few wins do,
/// and fades as the battles grow.
const BATTLES_OF_MARGIN: f64 = 8.0;
/// The fractional parts of this number's multiples fall evenly between 0 and 1, however many are taken.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;
/// Battles are handed to the threads this many at a time, so that memory does not grow with the runs.
const BLOCK: u64 = 1 << 14;

/// Armies, each with how often it is fielded. An empty mix stands for the side that the arena has kept.
pub(in crate::analysis) type Mix = Vec<(BoughtArmy, f64)>;

/// The search for good armies: the ground, the armies that can be bought for it, and the dice that choose among them.
pub(in crate::analysis) struct ArmySearch<'a, 'l> {
    pub bouts: Bouts<'a, 'l>,
    pub arena: &'a Arena,
    /// The side that the arena has kept as it was written.
    pub kept: Option<SideIndex>,
    pub market: &'a Market,
    pub purse: Purse<'a>,
    pub dice: Dice,
    /// How hard the search tries; 1 is usual. A race's battles are in proportion.
    pub effort: f64,
    /// Whether a legal army has been passed over because the field has no room for it.
    pub lacked_room: bool,
}

/// A candidate, and its battles against the mix.
#[derive(Clone)]
pub(in crate::analysis) struct Entrant {
    pub army: BoughtArmy,
    pub counts: WinCounts,
    margins: f64,
}

/// What a race is for.
#[derive(Clone, Copy)]
pub(in crate::analysis) struct Race<'a> {
    pub against: &'a Mix,
    pub factions: &'a [usize],
    pub demand: Demand,
    /// Armies that have done well, the best first. They take part in the race, and so do their mutations.
    pub parents: &'a [BoughtArmy],
    /// Multiplies the search's effort.
    pub effort: f64,
}

impl Entrant {
    pub fn new(army: BoughtArmy) -> Self {
        Self { army, counts: WinCounts::default(), margins: 0.0 }
    }

    fn add(&mut self, result: BoutResult) {
        self.counts.add(result.half_points);
        self.margins += result.margin;
    }

    fn merit(&self) -> f64 {
        let runs = self.counts.runs().max(1) as f64;
        self.counts.score() + self.margins / runs * BATTLES_OF_MARGIN / (BATTLES_OF_MARGIN + runs)
    }
}

/// The army at `place`, from 0 to 1, when the shares of `mix` are laid end to end; `None` if the mix is empty.
fn army_at(mix: &Mix, mut place: f64) -> Option<&BoughtArmy> {
    let found = mix.iter().find(|(_, share)| {
        place -= share;
        place < 0.0
    });
    found.or(mix.last()).map(|(army, _)| army)
}

impl<'a> ArmySearch<'a, '_> {
    /// Battle `number` of a series, in which each enemy is met from both sides and as often as it is fielded.
    fn bout<'c>(&self, own: &'c BoughtArmy, against: &'c Mix, start: f64, number: u64) -> Bout<'c>
    where
        'a: 'c,
    {
        let enemy = army_at(against, (start + (number / 2) as f64 * GOLDEN_STEP).fract());
        self.meeting(own, enemy, number)
    }

    /// Battle `number` between two armies. Unless one side is kept as written, they change sides from each number to
    /// the next.
    pub fn meeting<'c>(&self, own: &'c BoughtArmy, enemy: Option<&'c BoughtArmy>, number: u64) -> Bout<'c>
    where
        'a: 'c,
    {
        Bout { arena: self.arena, own, enemy, side: self.kept.map_or((number % 2) as SideIndex, |kept| 1 - kept) }
    }

    /// Whether the field has room for `army`. A lack of room is noted for a warning.
    pub fn has_room(&mut self, army: &BoughtArmy) -> bool {
        let has_room = self.meeting(army, self.kept.is_none().then_some(army), 0).line_up().is_ok();
        self.lacked_room |= !has_room;
        has_room
    }

    /// Brings each entrant up to `total` battles against the mix. All meet the same enemies.
    pub fn extend(
        &mut self,
        entrants: &mut [Entrant],
        against: &Mix,
        total: u64,
        purpose: Purpose,
    ) -> Result<(), Error> {
        let start = fraction(&mut self.dice);
        for index in 0..total.div_ceil(BLOCK) {
            let end = total.min((index + 1) * BLOCK);
            let mut owners = Vec::new();
            let mut bouts = Vec::new();
            for (owner, entrant) in entrants.iter().enumerate() {
                for number in entrant.counts.runs()..end {
                    owners.push(owner);
                    bouts.push(self.bout(&entrant.army, against, start, number));
                }
            }
            let results = self.bouts.play(self.market, &bouts, purpose)?;
            for (owner, result) in owners.into_iter().zip(results) {
                entrants[owner].add(result.unwrap_or(BoutResult { half_points: 1, margin: 0.0 }));
                self.lacked_room |= result.is_none();
            }
        }
        Ok(())
    }

    /// The results of one army against the mix, in `runs` battles that nothing else has used.
    pub fn measure(
        &mut self,
        army: &BoughtArmy,
        against: &Mix,
        runs: u64,
        purpose: Purpose,
    ) -> Result<WinCounts, Error> {
        let mut entrants = [Entrant::new(army.clone())];
        self.extend(&mut entrants, against, runs, purpose)?;
        Ok(entrants[0].counts)
    }

    /// The results of one mix against another, on fresh dice.
    pub fn measure_mixes(&mut self, own: &Mix, against: &Mix, runs: u64) -> Result<WinCounts, Error> {
        let mut counts = WinCounts::default();
        while counts.runs() < runs {
            let mut bouts = Vec::new();
            for number in counts.runs()..runs.min(counts.runs() + BLOCK) {
                let [own, enemy] = [own, against].map(|mix| army_at(mix, fraction(&mut self.dice)));
                bouts.push(self.meeting(own.expect("a faction's mix has an army"), enemy, number));
            }
            for result in self.bouts.play(self.market, &bouts, Purpose::Confirmation)? {
                counts.add(result.map_or(1, |result| result.half_points));
            }
        }
        Ok(counts)
    }

    fn breeder<'c>(&self, factions: &'c [usize], demand: Demand) -> Breeder<'c>
    where
        'a: 'c,
    {
        Breeder { market: self.market, purse: self.purse, factions, demand }
    }

    /// Up to `count` random armies for which the field has room.
    pub fn random_armies(&mut self, factions: &[usize], count: usize) -> Vec<BoughtArmy> {
        let mut found = IndexSet::new();
        self.breeder(factions, Demand::Any).add(&mut found, count, &[], &[], &mut self.dice);
        found.into_iter().filter(|army| self.has_room(army)).collect()
    }

    /// Runs a race, and returns its last few candidates, the best first; none if no army meets the demand. Their
    /// figures flatter them, since they were picked by those figures.
    pub fn race(&mut self, race: Race<'_>) -> Result<Vec<Entrant>, Error> {
        // The effort goes equally to more candidates and to more battles for each.
        let scale = (self.effort * race.effort).sqrt();
        let scaled = |count: f64| ((count * scale).round() as usize).max(FEWEST_CANDIDATES);
        let breeder = self.breeder(race.factions, race.demand);
        let first_count = scaled(STAGES[0].0);
        let parents = race.parents.iter().take(first_count / 3);
        let mut found: IndexSet<_> = parents.filter_map(|parent| breeder.adapt(parent, &mut self.dice)).collect();
        let holder = found.first().cloned();
        let newcomers = first_count - found.len();
        breeder.add(&mut found, newcomers, race.parents, &Mutation::WIDE, &mut self.dice);
        let mut entrants = self.entrants(found.iter());
        for (stage, (count, battles)) in STAGES.into_iter().enumerate() {
            // The best army so far runs to the end, or a few unlucky battles would undo the search.
            let dropped = entrants.split_off(scaled(count).min(entrants.len()));
            entrants.extend(dropped.into_iter().filter(|entrant| Some(&entrant.army) == holder.as_ref()));
            let total = 2 * ((battles * scale / 2.0).ceil() as u64);
            self.extend(&mut entrants, race.against, total, Purpose::Battle)?;
            sort_by_merit(&mut entrants);
            if stage == BREEDING_STAGE && !entrants.is_empty() {
                let leaders: Vec<_> = entrants.iter().take(BREEDERS).map(|entrant| entrant.army.clone()).collect();
                let known = found.len();
                breeder.add(&mut found, scaled(OFFSPRING), &leaders, &Mutation::NEAR, &mut self.dice);
                entrants.extend(self.entrants(found.iter().skip(known)));
                self.extend(&mut entrants, race.against, total, Purpose::Battle)?;
                sort_by_merit(&mut entrants);
            }
        }
        Ok(entrants)
    }

    fn entrants<'c>(&mut self, armies: impl Iterator<Item = &'c BoughtArmy>) -> Vec<Entrant> {
        armies.filter(|army| self.has_room(army)).cloned().map(Entrant::new).collect()
    }
}

pub(super) fn sort_by_merit(entrants: &mut [Entrant]) {
    entrants.sort_by(|one, other| other.merit().total_cmp(&one.merit()));
}
