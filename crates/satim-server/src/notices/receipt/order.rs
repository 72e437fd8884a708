//! Who pays and for what, as a customer reads it on the checkout page and on the receipt.

use std::fmt::Display;

use satim_payments::{Customer, Payment, SignedAmount};

use super::Row;
use crate::text::i18n::Translator;
use crate::text::money::money;

/// More lines than these are folded, so that the page's button stays near its top.
const UNFOLDED_LINES: usize = 6;

pub(crate) struct Order {
    /// The customer's details, then what they wrote in a link's fields.
    pub payer: Vec<Row>,
    pub lines: Vec<Line>,
}

pub(crate) struct Line {
    pub name: String,
    /// Such as `2 × 900.00 DZD`. None for a quantity of one.
    pub count: Option<String>,
    pub amount: String,
}

impl Order {
    pub(crate) fn of(payment: &Payment, customer: Option<&Customer>, t: Translator) -> Self {
        let mut details = customer.map(|it| it.details.clone()).unwrap_or_default();
        // A bill's address gets passed around, and it leads here.
        if payment.bill_id.is_some() {
            (details.email, details.phone) = (None, None);
        }
        let details = [
            ("receipt-customer", details.name),
            ("receipt-email", details.email),
            ("receipt-phone", details.phone),
        ];
        let details = details
            .into_iter()
            .filter_map(|(key, value)| Some((t.get(key), value?)));
        let answers = payment
            .answers
            .iter()
            .map(|it| (it.label.clone(), it.value.clone()));
        let lines = payment.items.iter().map(|item| Line {
            name: item.name.clone(),
            count: (item.quantity > 1).then(|| {
                format!(
                    "{} × {}",
                    item.quantity,
                    signed(item.unit_amount, payment.currency)
                )
            }),
            amount: signed(item.total(), payment.currency),
        });
        Self {
            payer: details
                .chain(answers)
                .map(|(label, value)| Row { label, value })
                .collect(),
            lines: lines.collect(),
        }
    }

    pub(crate) fn is_short(&self) -> bool {
        self.lines.len() <= UNFOLDED_LINES
    }

    /// What follows the words of an e-mail. Empty if there is nothing to tell.
    pub(crate) fn as_text(&self, t: Translator) -> String {
        let line = |label: &str, value: &str| {
            t.with("mail-line", &[("label", label), ("value", value)]) + "\n"
        };
        let payer = self.payer.iter().map(|it| line(&it.label, &it.value));
        let items = self.lines.iter().map(|it| match &it.count {
            Some(count) => line(&it.name, &format!("{count} = {}", it.amount)),
            None => line(&it.name, &it.amount),
        });
        let parts = [String::from_iter(payer), String::from_iter(items)];
        let parts = parts.iter().filter(|it| !it.is_empty());
        parts.flat_map(|it| ["\n\n", it.trim_end()]).collect()
    }
}

fn signed(amount: SignedAmount, currency: impl Display) -> String {
    let sign = if amount.centimes() < 0 { "-" } else { "" };
    format!("{sign}{}", money(amount.magnitude(), currency))
}
