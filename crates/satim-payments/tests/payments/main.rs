//! Payments against the simulator, on both databases. The simulator's ledger is the judge.
#![allow(clippy::unwrap_used)]

mod attempts;
mod crashes;
mod creating;
mod example;
mod holds;
mod indexes;
mod meter;
mod paying;
mod refunds;
mod reports;
mod restoring;
mod reviews;
mod shop;
mod simulation;
mod workers;
