//! Doing numbered work on many threads, and handing it on in order with bounded memory.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rayon::iter::{IntoParallelIterator, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Error;

/// How many finished pieces may wait for a slow one before them, for each thread.
const WAITING_PIECES: usize = 16;

/// The threads that play battles.
#[derive(Debug)]
pub struct Runner {
    pub(super) pool: ThreadPool,
    is_cancelled: AtomicBool,
}

/// The first part of a claimed range, done.
pub(crate) struct Piece<T> {
    /// How many items the piece covers, at least one.
    pub items: u64,
    /// How many items to claim next, for a piece of a few milliseconds.
    pub next_claim: u64,
    pub product: T,
}

impl Piece<()> {
    pub fn with<T>(self, product: T) -> Piece<T> {
        Piece { items: self.items, next_claim: self.next_claim, product }
    }
}

/// The work that has gone into a piece so far, which decides when the piece ends.
#[derive(Default)]
pub(crate) struct WorkBudget {
    pub items: u64,
    /// The work done, in unit-steps.
    pub work: u64,
}

impl WorkBudget {
    /// The unit-steps that a piece should hold, which take a few milliseconds.
    const PIECE_WORK: u64 = 50_000;
    /// What setting up a battle costs, in unit-steps.
    const BATTLE_WORK: u64 = 20;

    /// Plays one of `runs`, and more until they are done or the budget is spent. `play` returns the work of a battle.
    pub fn play(&mut self, runs: Range<u64>, mut play: impl FnMut(u64) -> u64) {
        for run in runs {
            self.items += 1;
            self.work += play(run) + Self::BATTLE_WORK;
            if self.is_spent() {
                break;
            }
        }
    }

    pub fn is_spent(&self) -> bool {
        self.work > 2 * Self::PIECE_WORK
    }

    pub fn piece<T>(self, product: T) -> Piece<T> {
        Piece { items: self.items, next_claim: Self::PIECE_WORK * self.items / self.work, product }
    }
}

/// Plays as many of `runs` as one budget allows.
pub(crate) fn play_piece(runs: Range<u64>, play: impl FnMut(u64) -> u64) -> Piece<()> {
    let mut budget = WorkBudget::default();
    budget.play(runs, play);
    budget.piece(())
}

struct Queue<T, D> {
    /// The ranges that nobody has claimed: the end of each, by its start.
    unclaimed: BTreeMap<u64, u64>,
    /// The pieces that are ahead of their turn, by their first item.
    finished: BTreeMap<u64, Piece<T>>,
    /// The first item not yet delivered.
    due: u64,
    deliver: D,
    failure: Option<Error>,
    is_stopped: bool,
}

struct Shared<T, D> {
    queue: Mutex<Queue<T, D>>,
    changed: Condvar,
    end: u64,
    most_waiting: usize,
}

impl Runner {
    /// Starts `threads` threads, or one for each core.
    pub fn new(threads: Option<usize>) -> Result<Self, Error> {
        let threads = threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let pool =
            ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| Error::Threads(error.to_string()))?;
        Ok(Self { pool, is_cancelled: AtomicBool::new(false) })
    }

    /// Stops whatever is being played on these threads: a job, a campaign, an analysis or a check. Call it from another
    /// thread, or from a progress callback. As soon as the battles under way have ended,
    /// the call that was playing returns [`Error::Cancelled`]. Rows that were written can be resumed.
    ///
    /// A cancelled runner stays cancelled, so further work needs a new one.
    ///
    /// ```
    /// use sim_batch::{Effort, Error, Job, Runner, Sweep};
    ///
    /// # let draft = sim_core::Draft::parse("duel", r#"
    /// #     rules = "dma"
    /// #     field = { width = 1, length = 2 }
    /// #     units.knight = { attack = 8, defence = 10, speed = 1 }
    /// #     sides.red.groups.one = { unit = "knight", count = 1 }
    /// #     sides.blue.groups.one = { unit = "knight", count = 1 }
    /// # "#)?;
    /// let runner = Runner::new(None)?;
    /// let job = Job::new(draft, Sweep::default(), Effort::new(1_000_000_000, None)?, 0, &runner)?;
    /// let played = job.play(&runner, None, |_battles| runner.cancel());
    /// assert!(matches!(played, Err(Error::Cancelled)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub(crate) fn check_not_cancelled(&self) -> Result<(), Error> {
        if self.is_cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// What `work` makes of each of so many items, in order. It is for work that plays no battles.
    pub(crate) fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        self.install(|| (0..count).into_par_iter().map(work).collect())
    }

    /// Does `work`, whose parallel parts then keep to these threads.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// Has `work` done on every item, and gives the products to `deliver` in order.
    ///
    /// `work` may do only the start of the range that it is offered. The rest goes back
    /// to the queue, so items that turn out to be slow are still shared evenly.
    pub(crate) fn in_order<S: Default, T: Send>(
        &self,
        items: Range<u64>,
        work: impl Fn(&mut S, Range<u64>) -> Piece<T> + Sync,
        mut deliver: impl FnMut(T) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        self.check_not_cancelled()?;
        let deliver = |product| {
            self.check_not_cancelled()?;
            deliver(product)
        };
        let unclaimed = BTreeMap::from([(items.start, items.end)]);
        let queue =
            Queue { unclaimed, finished: BTreeMap::new(), due: items.start, deliver, failure: None, is_stopped: false };
        let most_waiting = WAITING_PIECES * self.pool.current_num_threads();
        let shared = Shared { queue: Mutex::new(queue), changed: Condvar::new(), end: items.end, most_waiting };
        self.pool.broadcast(|_| {
            let _stop_others = StopOnExit(&shared);
            let mut state = S::default();
            let mut size = 1;
            while let Some(claim) = shared.claim(size) {
                let piece = work(&mut state, claim.clone());
                size = piece.next_claim.max(1);
                shared.hand_in(claim, piece);
            }
        });
        shared.lock().failure.take().map_or(Ok(()), Err)
    }
}

impl<T, D> Shared<T, D> {
    fn lock(&self) -> MutexGuard<'_, Queue<T, D>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T, D: FnMut(T) -> Result<(), Error>> Shared<T, D> {
    /// The earliest unclaimed items; `None` once everything is delivered, or the job has failed.
    fn claim(&self, size: u64) -> Option<Range<u64>> {
        let mut queue = self.lock();
        while !queue.is_stopped && queue.due < self.end {
            if let Some((&start, &end)) = queue.unclaimed.first_key_value()
                && (start == queue.due || queue.finished.len() < self.most_waiting)
            {
                let claim = start..end.min(start.saturating_add(size));
                queue.unclaimed.remove(&start);
                if claim.end < end {
                    queue.unclaimed.insert(claim.end, end);
                }
                return Some(claim);
            }
            queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn hand_in(&self, claim: Range<u64>, piece: Piece<T>) {
        let queue = &mut *self.lock();
        let done_until = claim.start + piece.items;
        if done_until < claim.end {
            let end = queue.unclaimed.remove(&claim.end).unwrap_or(claim.end);
            queue.unclaimed.insert(done_until, end);
        }
        queue.finished.insert(claim.start, piece);
        while !queue.is_stopped
            && let Some(piece) = queue.finished.remove(&queue.due)
        {
            queue.due += piece.items;
            queue.failure = (queue.deliver)(piece.product).err();
            queue.is_stopped = queue.failure.is_some();
        }
        self.changed.notify_all();
    }
}

/// Stops the other threads when one leaves. It leaves when all is done or when it panics, and none must wait for it.
struct StopOnExit<'a, T, D>(&'a Shared<T, D>);

impl<T, D> Drop for StopOnExit<'_, T, D> {
    fn drop(&mut self) {
        self.0.lock().is_stopped = true;
        self.0.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    use super::*;

    /// Does up to five of the items offered, and asks for an awkward number next.
    fn some_of(claim: Range<u64>) -> Piece<Range<u64>> {
        let items = (claim.end - claim.start).min(1 + claim.start % 5);
        Piece { items, next_claim: claim.start % 11, product: claim.start..claim.start + items }
    }

    #[test]
    fn every_item_is_delivered_once_and_in_order() {
        for threads in [1, 2, 7] {
            let mut seen = Vec::new();
            let deliver = |items| {
                seen.extend(items);
                Ok(())
            };
            Runner::new(Some(threads))
                .unwrap()
                .in_order(3..5000, |(): &mut (), claim| some_of(claim), deliver)
                .unwrap();
            assert_eq!(seen, (3..5000).collect::<Vec<_>>());
        }
    }

    #[test]
    fn work_never_runs_far_ahead_of_a_slow_piece() {
        let threads = 4;
        let made = AtomicU64::new(0);
        let mut delivered = 0;
        let mut greatest_lead = 0;
        let work = |(): &mut (), claim: Range<u64>| {
            if claim.start == 0 {
                (0..20_000).for_each(|_| std::thread::yield_now());
            }
            made.fetch_add(1, SeqCst);
            some_of(claim)
        };
        let deliver = |_| {
            delivered += 1;
            greatest_lead = greatest_lead.max(made.load(SeqCst) - delivered);
            Ok(())
        };
        Runner::new(Some(threads)).unwrap().in_order(0..50_000, work, deliver).unwrap();
        assert!(greatest_lead as usize <= (WAITING_PIECES + 1) * threads, "{greatest_lead}");
    }

    #[test]
    fn a_failed_delivery_stops_the_job() {
        let fail = |_| Err(Error::Threads("full".to_owned()));
        let result = Runner::new(Some(3)).unwrap().in_order(0..u64::MAX, |(): &mut (), claim| some_of(claim), fail);
        assert!(matches!(result, Err(Error::Threads(_))));
    }
}
