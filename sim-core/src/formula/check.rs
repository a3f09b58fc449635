//! Shows that a formula cannot fail for any inputs within some spans, or finds inputs for which it does.
//!
//! Spans whose bounds leave a doubt are halved, until the doubt goes or one set of inputs is left to be worked out.

use super::bounds::{Doubt, Span, input_bit};
use super::evaluation::Evaluation;
use super::fault::Fault;
use super::{Formula, MOST_WORK};
use crate::document::exact::Exact;

/// The most times that spans are halved, and the most work of all the sets of inputs that are worked out.
const MOST_HALVINGS: usize = 100_000;
const MOST_WORK_IN_ALL: u64 = 3 * MOST_WORK;

impl<I> Formula<I> {
    /// An input that is no single value must be any multiple of 1 / `denominator` in its span. `is_possible` says
    /// whether a set of inputs can come about. A fault comes with such a set, unless it could only not be ruled out.
    pub fn check(
        &self,
        spans: Vec<Span>,
        is_possible: impl Fn(&[Exact]) -> bool,
    ) -> Result<(), (Fault, Option<Vec<Exact>>)> {
        let mut pending = vec![spans];
        let (mut halvings, mut work) = (0, 0);
        while let Some(spans) = pending.pop() {
            let Err(Doubt { fault, inputs }) = self.survey(&spans) else { continue };
            if halvings > MOST_HALVINGS || work > MOST_WORK_IN_ALL {
                return Err((fault, None));
            }
            let open = || (0..spans.len()).filter(|&index| !spans[index].is_point());
            if let Some(index) = open().find(|&index| inputs & input_bit(index) != 0).or_else(|| open().next()) {
                halvings += 1;
                // The upper half is taken first, since a formula that is too large mostly fails there.
                pending
                    .extend(halves(spans[index]).map(|half| [&spans[..index], &[half], &spans[index + 1..]].concat()));
                continue;
            }
            let values: Vec<_> = spans.iter().map(|span| span.least).collect();
            if is_possible(&values) {
                let mut evaluation = Evaluation::new(&values, MOST_WORK);
                if let Err(fault) = self.work_out(&mut evaluation, |_, _| {}) {
                    return Err((fault, Some(values)));
                }
                work += MOST_WORK - evaluation.work_left;
            }
        }
        Ok(())
    }
}

fn halves(span: Span) -> [Span; 2] {
    let denominator = span.denominator as i64;
    let [least, most] = [span.least, span.most].map(|end| (end.0 * denominator).to_integer());
    let middle = (least + most).div_euclid(2);
    [
        Span { most: Exact::new(middle, denominator), ..span },
        Span { least: Exact::new(middle + 1, denominator), ..span },
    ]
}
