//! The totals above the list of bills: overall, and for each import.

use std::collections::HashMap;

use satim_billing::{BillTotals, ImportTotals, Tally};

use crate::web::console::failure::Failure;
use crate::web::console::imports::name_of;
use crate::web::console::visit::Visit;

pub(super) struct Overview {
    /// Of the chosen import, or else of all bills.
    pub totals: BillTotals,
    /// The chosen import's.
    pub name: Option<String>,
    /// Newest first. There are none when one has been chosen.
    pub imports: Vec<ImportLine>,
}

pub(super) struct ImportLine {
    pub id: String,
    pub name: String,
    pub totals: BillTotals,
}

impl Overview {
    pub(super) async fn of(visit: &Visit, chosen: Option<&str>) -> Result<Self, Failure> {
        let summary = visit.billing()?.bill_summary().await?;
        let mut names = names_of_imports(visit, &summary.imports).await?;
        let mut imports = summary.imports.into_iter().map(|it| ImportLine {
            name: names.remove(&it.import_id).unwrap_or_default(),
            id: it.import_id,
            totals: it.totals,
        });
        let Some(chosen) = chosen else {
            return Ok(Self {
                totals: summary.totals,
                name: None,
                imports: imports.collect(),
            });
        };
        let line = imports.find(|it| it.id == chosen);
        Ok(Self {
            totals: line.as_ref().map(|it| it.totals).unwrap_or_default(),
            name: line.map(|it| it.name),
            imports: Vec::new(),
        })
    }

    /// Each with the choice of the status filter that lists its bills.
    pub(super) fn tiles(&self) -> [(&'static str, Tally); 4] {
        let totals = self.totals;
        [
            ("open", totals.open),
            ("late", totals.late),
            ("paid", totals.paid),
            ("settled", totals.settled),
        ]
    }
}

impl ImportLine {
    /// How many of its bills were paid in any way, and how many are asked for in all.
    pub(super) fn progress(&self) -> (u64, u64) {
        let paid = self.totals.paid.count + self.totals.settled.count;
        (paid, paid + self.totals.open.count)
    }
}

/// What people call these imports, by their ids.
async fn names_of_imports(
    visit: &Visit,
    imports: &[ImportTotals],
) -> Result<HashMap<String, String>, Failure> {
    let ids = Vec::from_iter(imports.iter().map(|it| it.import_id.as_str()));
    let (imports, frame) = (visit.billing()?.find_imports(&ids).await?, visit.frame());
    let named = imports
        .iter()
        .map(|it| (it.id.to_string(), name_of(&frame, it)));
    Ok(named.collect())
}
