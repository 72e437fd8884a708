//! The real binary, driven from outside, against the simulator.

mod api;
mod harness;
