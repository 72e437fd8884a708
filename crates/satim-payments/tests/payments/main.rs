//! Payments against the simulator, on both databases. The simulator's ledger is the judge.
#![allow(clippy::unwrap_used)]

mod accounts;
mod amendments;
mod attempts;
mod clocks;
mod confirming;
mod crashes;
mod creating;
mod crowds;
mod details;
mod erasing;
mod error_codes;
mod example;
mod holds;
mod indexes;
mod lost_orders;
mod merchants;
mod meter;
mod movements;
mod old_pages;
mod paying;
mod refund_lines;
mod refunds;
mod reports;
mod restoring;
mod reviews;
mod rows;
mod searching;
mod set_aside;
mod shared_commits;
mod shop;
mod simulation;
mod transactions;
mod types;
mod workers;
