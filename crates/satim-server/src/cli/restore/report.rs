use std::fmt;

use satim_payments::Recovery;
use serde::Serialize;

use crate::cli::layout::{Table, count, printable};
use crate::cli::recovery;

/// What a restore did, and what is left to do.
#[derive(Default, Serialize)]
pub(super) struct Report {
    /// Of all merchants.
    pub unknown_operations: u64,
    /// Where the replaced database now is.
    pub previous_database: Option<String>,
    /// Why its orders could not be read.
    pub previous_database_error: Option<String>,
    /// The home merchant's. None for a service without a gateway.
    pub recovery: Option<Recovery>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub merchants: Vec<OfMerchant>,
    /// Those that were added after the backup.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing_merchants: Vec<String>,
    /// About what people changed after the backup.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// The same for a stored merchant.
#[derive(Default, Serialize)]
pub(super) struct OfMerchant {
    pub name: String,
    pub unknown_operations: u64,
    pub previous_database_error: Option<String>,
    pub recovery: Option<Recovery>,
    /// Why it could not be marked.
    pub error: Option<String>,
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
        if let Some(recovery) = &self.recovery {
            writeln!(f, "\n{}", recovery::describe(recovery, None))?;
        }
        self.write_merchants(f)?;
        for warning in &self.warnings {
            writeln!(f, "\nNote: {}.", printable(warning))?;
        }
        if self.recovery.is_none() && self.merchants.is_empty() {
            writeln!(f, "\nStart the service.")?;
        } else {
            writeln!(
                f,
                "\nRefunds, captures and reversals of earlier orders wait for the settling period.

Start the service now: SATIM cancels a payment that nobody acknowledges."
            )?;
            let then = match self.merchants.is_empty() {
                true => "Then run `satim reconcile`. It waits for the search, and says if a person is needed.",
                false => "Then run `satim recovery`, which names the merchants whose search needs a person,
and `satim reconcile --merchant NAME` for each merchant.",
            };
            writeln!(f, "{then}")?;
        }
        write!(
            f,
            "A shop that polls /v1/events must start again without a cursor."
        )
    }
}

impl Report {
    fn write_merchants(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.merchants.is_empty() {
            writeln!(
                f,
                "\nThe backup has {}. Each one's customers wait until its own search for lost orders is over.",
                count(self.merchants.len() as u64, "stored merchant")
            )?;
        }
        let noted = self
            .merchants
            .iter()
            .filter_map(|it| Some((&it.name, it.note()?)));
        let noted = Vec::from_iter(noted);
        if !noted.is_empty() {
            let mut table = Table::headed(&["MERCHANT", "TO LOOK AT"]);
            noted
                .iter()
                .for_each(|(name, note)| table.row(&[name, note]));
            writeln!(f, "\n{table}")?;
        }
        if !self.missing_merchants.is_empty() {
            writeln!(
                f,
                "\nThe backup lacks these merchants, and nobody checks their orders now: {}.
To bring one back, run `satim merchants export` with a copy of the settings whose `database` is the
file that was kept, and then `satim merchants import` with the usual settings.",
                self.missing_merchants.join(", ")
            )?;
        }
        Ok(())
    }
}

impl OfMerchant {
    /// None if all is as usual.
    fn note(&self) -> Option<String> {
        let mut notes = Vec::new();
        if let Some(error) = &self.error {
            notes.push(format!(
                "not served until this is mended, and its search begins then: {error}"
            ));
        }
        if self.unknown_operations > 0 {
            notes.push(count(self.unknown_operations, "unknown operation"));
        }
        if let Some(recovery) = &self.recovery {
            notes.extend(
                (recovery.orders_found > 0)
                    .then(|| count(recovery.orders_found, "lost order") + " found"),
            );
            notes.extend(
                recovery
                    .obstacle
                    .map(|_| "its search needs a person".into()),
            );
        }
        if let Some(error) = &self.previous_database_error {
            notes.push(format!("the replaced database could not be read: {error}"));
        }
        (!notes.is_empty()).then(|| notes.join("; "))
    }
}
