//! What is wrong with a file, in the reader's language.

use super::{Fault, Problem, Role};
use crate::text::i18n::Translator;
use crate::text::sheet;

impl Role {
    pub(crate) fn name(self, t: Translator) -> String {
        t.get(&format!("console-statement-role-{self}").replace('_', "-"))
    }
}

impl Fault {
    /// Whether choosing the columns is what would mend it.
    pub(crate) fn is_about_columns(&self) -> bool {
        matches!(
            self.problem,
            Problem::MissingColumn(_) | Problem::SeveralColumns(..) | Problem::NoSuchColumn(_)
        )
    }

    pub(crate) fn explain(&self, t: Translator) -> String {
        match &self.problem {
            Problem::MissingColumn(role) => {
                t.with("console-sheet-missing-column", &[("role", &role.name(t))])
            }
            Problem::SeveralColumns(role, columns) => t.with(
                "console-sheet-several-columns",
                &[("role", &role.name(t)), ("columns", &columns.join(", "))],
            ),
            Problem::NoSuchColumn(role) => t.with(
                "console-statement-no-such-column",
                &[("role", &role.name(t))],
            ),
            Problem::NoRows => t.get("console-statement-no-rows"),
            Problem::MissingDate => t.get("console-statement-missing-date"),
            Problem::MissingAmount => t.get("console-statement-missing-amount"),
            Problem::UnknownStatus => t.get("console-statement-unknown-status"),
            Problem::Cell(cause) => sheet::explain(cause, t),
        }
    }
}
