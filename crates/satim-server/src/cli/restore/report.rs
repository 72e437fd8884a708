use std::fmt;

use satim_payments::Recovery;
use serde::Serialize;

use crate::cli::layout::count;
use crate::cli::recovery;

/// What a restore did, and what is left to do.
#[derive(Default, Serialize)]
pub(super) struct Report {
    pub unknown_operations: u64,
    /// Where the replaced database now is.
    pub previous_database: Option<String>,
    /// Why its orders could not be read.
    pub previous_database_error: Option<String>,
    /// None for a service without a gateway.
    pub recovery: Option<Recovery>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The database is restored.")?;
        if self.unknown_operations > 0 {
            let operations = count(self.unknown_operations, "open operation");
            writeln!(f, "{operations} became unknown, and will not be sent.")?;
        }
        if let Some(kept) = &self.previous_database {
            writeln!(f, "The one that it replaces is kept as {kept}.")?;
        }
        let start = match &self.recovery {
            None => "Start the service.",
            Some(recovery) => {
                writeln!(f, "\n{}", recovery::describe(recovery))?;
                writeln!(
                    f,
                    "\nRefunds, captures and reversals of earlier orders wait for the settling period."
                )?;
                "Start the service now: SATIM cancels a payment that nobody acknowledges.
Then run `satim reconcile`. It waits for the search, and says if a person is needed."
            }
        };
        write!(
            f,
            "\n{start}\nA shop that polls /v1/events must start again without a cursor."
        )
    }
}
