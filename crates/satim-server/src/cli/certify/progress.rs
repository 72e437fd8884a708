//! All that a run knows. Its JSON is what the next run continues from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::questions::Finding;
use super::replies::Step;
use super::scenarios::Verdict;

pub(super) const FORMAT: u32 = 1;
const TEST_PLATFORM: [&str; 2] = ["https://test2.satim.dz/", "https://test.satim.dz/"];

#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    pub format: u32,
    pub base_url: String,
    /// A hash of the user name.
    pub account: String,
    pub records: BTreeMap<String, Record>,
    pub steps: Vec<Step>,
}

/// Where one trial stands.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// The result of each step so far. A trial always runs from its start, and a step that is here
    /// is not done again.
    pub memory: BTreeMap<String, Value>,
    pub is_done: bool,
    pub is_skipped: bool,
    pub verdict: Option<Verdict>,
    pub findings: Vec<Finding>,
    /// A repeat does not hide that the scenario had failed.
    pub earlier_failures: u32,
}

impl Progress {
    pub(super) fn record(&mut self, trial: &str) -> &mut Record {
        self.records.entry(trial.to_owned()).or_default()
    }

    pub(super) fn is_test_platform(&self) -> bool {
        TEST_PLATFORM.iter().any(|it| self.base_url.starts_with(it))
    }

    /// `passed`, `failed`, `skipped` or `unfinished`.
    pub(super) fn standing(&self, scenario: &str) -> &'static str {
        let record = self.records.get(scenario);
        match record.and_then(|it| it.verdict.as_ref()) {
            Some(verdict) if verdict.passed => "passed",
            Some(_) => "failed",
            None if record.is_some_and(|it| it.is_skipped) => "skipped",
            None => "unfinished",
        }
    }
}

impl Record {
    /// Forgets its orders, so that nothing more is ever sent about them.
    pub(super) fn start_again(&mut self) {
        let has_failed = self.verdict.as_ref().is_some_and(|it| !it.passed);
        *self = Self {
            earlier_failures: self.earlier_failures.saturating_add(has_failed.into()),
            ..Self::default()
        };
    }
}
