use std::fmt::{self, Display};

use serde::Serialize;

use crate::cli::layout::{Table, count};
use crate::service::checks::{Finding, Verdict as Status};

#[derive(Serialize)]
pub(super) struct Report {
    /// Whether nothing failed.
    ok: bool,
    checks: Vec<Check>,
}

#[derive(Serialize)]
struct Check {
    name: String,
    status: Status,
    detail: String,
    /// How to mend it. Whatever did not pass has some.
    advice: Option<String>,
}

impl Default for Report {
    fn default() -> Self {
        Self {
            ok: true,
            checks: Vec::new(),
        }
    }
}

impl Report {
    pub(super) fn pass(&mut self, name: &'static str, detail: impl Display) {
        self.add(name, Status::Ok, detail, None);
    }

    /// The service works, but lacks something.
    pub(super) fn warn(&mut self, name: &'static str, detail: impl Display, advice: impl Display) {
        self.add(name, Status::Warning, detail, Some(advice.to_string()));
    }

    /// The service will not start, or part of it cannot work.
    pub(super) fn fail(&mut self, name: &'static str, detail: impl Display, advice: impl Display) {
        self.ok = false;
        self.add(name, Status::Failed, detail, Some(advice.to_string()));
    }

    pub(super) fn include(&mut self, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            self.ok &= finding.verdict != Status::Failed;
            self.add(
                &finding.name,
                finding.verdict,
                finding.detail,
                finding.advice,
            );
        }
    }

    /// Takes back a warning about the settings that the database has shown to be needless.
    pub(super) fn withdraw(&mut self, detail: &str) {
        self.checks.retain(|check| check.detail != detail);
    }

    pub(super) fn has_failure(&self) -> bool {
        !self.ok
    }

    fn add(&mut self, name: &str, status: Status, detail: impl Display, advice: Option<String>) {
        self.checks.push(Check {
            name: name.into(),
            status,
            detail: detail.to_string(),
            advice,
        });
    }

    fn count(&self, status: Status, noun: &str) -> String {
        count(
            self.checks
                .iter()
                .filter(|check| check.status == status)
                .count() as u64,
            noun,
        )
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::default();
        for check in &self.checks {
            let mark = match check.status {
                Status::Ok => "ok",
                Status::Warning => "warning",
                Status::Failed => "FAILED",
            };
            table.row(&[&mark, &check.name, &check.detail]);
            for line in check.advice.iter().flat_map(|advice| advice.lines()) {
                table.row(&[&"", &"", &format_args!("-> {line}")]);
            }
        }
        write!(
            f,
            "{table}\n\n{}, {}.",
            self.count(Status::Failed, "failure"),
            self.count(Status::Warning, "warning")
        )
    }
}
