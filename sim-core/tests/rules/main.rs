//! The rules, tested by building small scenes and reading their events.
//! Every expected value comes from the manual or from arithmetic.

mod dma;
mod napoleonic;
mod skirmish;
mod support;
