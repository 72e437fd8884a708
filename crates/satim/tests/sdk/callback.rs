#![allow(clippy::unwrap_used)]

mod concurrency;
mod example;
mod logs;
mod options;
mod redis;
mod shop;
mod signatures;
mod sources;
mod steps;
