//! Links and bills on the real store and worker, against the simulator.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod bills;
mod erasing;
mod imports;
mod links;
mod school;
mod series;
mod sheets;
mod totals;
mod uploads;
