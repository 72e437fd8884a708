//! The repository itself: its layout and its manual.
#![allow(clippy::unwrap_used)]

mod layout;
mod manual;
