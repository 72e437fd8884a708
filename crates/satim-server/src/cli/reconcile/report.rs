use std::collections::BTreeMap;

use jiff::civil::Date;
use satim_payments::{DayTotals, FindingKind, PaymentId, Recovery, Total};
use serde::Serialize;

use crate::cli::layout::{Table, count, printable};
use crate::cli::recovery;

#[derive(Serialize)]
pub(super) struct Report {
    pub from: Date,
    pub to: Date,
    /// How many payments were read.
    pub payments: u64,
    pub differences: Vec<Difference>,
    pub days: Vec<DayTotals>,
    /// By the search for lost orders, if one was going on.
    pub orders_found: u64,
    /// That search, if it had not finished.
    pub recovery: Option<Recovery>,
    /// By currency, whatever the period.
    pub set_aside: BTreeMap<String, Total>,
}

#[derive(Serialize)]
pub(super) struct Difference {
    pub payment: PaymentId,
    pub reference: String,
    pub kind: FindingKind,
    pub detail: String,
    pub needs_a_person: bool,
}

impl Report {
    pub(super) fn is_all_settled(&self) -> bool {
        self.left_for_a_person() == 0 && self.recovery.is_none()
    }

    fn left_for_a_person(&self) -> usize {
        self.differences
            .iter()
            .filter(|difference| difference.needs_a_person)
            .count()
    }

    pub(super) fn text(&self, merchant: Option<&str>) -> String {
        let mut parts = vec![format!(
            "Read {} from {} to {}.",
            count(self.payments, "payment"),
            self.from,
            self.to
        )];
        if self.orders_found > 0 && self.recovery.is_none() {
            parts.push(format!(
                "The search after the restore is over. It found {}.",
                count(self.orders_found, "lost order")
            ));
        }
        let mut differences = Table::headed(&["PAYMENT", "REFERENCE", "FOUND", "DETAIL"]);
        for Difference {
            payment,
            reference,
            kind,
            detail,
            ..
        } in &self.differences
        {
            differences.row(&[payment, reference, kind, detail]);
        }
        parts.extend((!self.differences.is_empty()).then(|| differences.to_string()));

        let mut days = Table::headed(&[
            "DAY (ALGIERS)",
            "CURRENCY",
            ">PAYMENTS",
            ">REVERSED",
            ">CAPTURED",
            ">REFUNDED",
            ">NET",
        ]);
        for DayTotals {
            day,
            currency,
            payments,
            reversed,
            captured,
            refunded,
            net,
            ..
        } in &self.days
        {
            days.row(&[day, currency, payments, reversed, captured, refunded, net]);
        }
        parts.extend((!self.days.is_empty()).then(|| days.to_string()));

        parts.extend(self.money_set_aside());
        parts.extend(
            self.recovery
                .as_ref()
                .map(|it| recovery::describe(it, merchant)),
        );
        parts.push(self.verdict());
        parts.join("\n\n")
    }

    fn money_set_aside(&self) -> Option<String> {
        let totals = self.set_aside.iter();
        let totals: Vec<_> = totals
            .map(|(currency, total)| format!("{total} {}", printable(currency)))
            .collect();
        (!totals.is_empty()).then(|| {
            format!(
                "Set aside, and in no day's total: {}. `satim payments list --set-aside` lists it.",
                totals.join(", ")
            )
        })
    }

    fn verdict(&self) -> String {
        let left = self.left_for_a_person();
        match (self.differences.len() - left, left) {
            (mended, left) if self.recovery.is_some() => format!(
                "{mended} corrected, {left} left for a person. The books may still lack orders: reconcile again once the search is over."
            ),
            (0, 0) => "The books match the gateway.".into(),
            (mended, 0) => format!("{mended} corrected. The books now match the gateway."),
            (mended, left) => format!(
                "{mended} corrected, {left} left for a person. `satim payments show ID` tells more."
            ),
        }
    }
}
