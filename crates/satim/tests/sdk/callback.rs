mod concurrency;
mod example;
mod options;
#[cfg(feature = "redis")]
mod redis;
mod shop;
mod signatures;
mod sources;
mod steps;
