//! A link's form, as the texts in its fields.

use std::collections::HashMap;

use satim::Amount;
use satim_billing::limits::{MAX_FIELDS, MAX_SUGGESTED_AMOUNTS};
use satim_billing::{Detail, LinkTerms};

use super::last_day;
use crate::web::console::visit::Visit;

/// The fields that other forms have too.
const COMMON_FIELDS: [&str; 3] = ["amount", "description", "language"];
/// With those, every field of the form.
#[rustfmt::skip]
pub(in crate::web::console) const OWN_FIELDS: [&str; 27] = [
    "request", "title", "pricing", "max_quantity", "min_amount", "max_amount", "max_payments", "last_day",
    "suggested_1", "suggested_2", "suggested_3", "suggested_4", "suggested_5", "suggested_6",
    "ask_name", "ask_email", "ask_phone",
    "label_1", "label_2", "label_3", "label_4", "label_5",
    "required_1", "required_2", "required_3", "required_4", "required_5",
];
pub(super) const SUGGESTED: [&str; MAX_SUGGESTED_AMOUNTS] = [
    "suggested_1",
    "suggested_2",
    "suggested_3",
    "suggested_4",
    "suggested_5",
    "suggested_6",
];
/// For each of the link's own fields: its label, and whether it is required.
pub(super) const QUESTIONS: [(&str, &str); MAX_FIELDS] = [
    ("label_1", "required_1"),
    ("label_2", "required_2"),
    ("label_3", "required_3"),
    ("label_4", "required_4"),
    ("label_5", "required_5"),
];
pub(super) const DETAILS: [(&str, Detail); 3] = [
    ("ask_name", Detail::Name),
    ("ask_email", Detail::Email),
    ("ask_phone", Detail::Phone),
];
const TICKED: &str = "on";

pub(super) struct Draft(HashMap<&'static str, String>);

impl Draft {
    pub(super) fn as_sent(visit: &Visit) -> Self {
        let names = COMMON_FIELDS.into_iter().chain(OWN_FIELDS);
        // A browser counts a line break as one character, and sends two.
        Self(
            names
                .map(|name| (name, visit.field(name).replace("\r\n", "\n")))
                .collect(),
        )
    }

    /// What a new link starts from.
    pub(super) fn blank(visit: &Visit) -> Self {
        Self(HashMap::from([
            ("pricing", "fixed".into()),
            ("language", visit.language.to_string()),
            ("ask_name", TICKED.into()),
        ]))
    }

    pub(super) fn of(terms: &LinkTerms) -> Self {
        let figure = |amount: Amount| amount.to_string().trim_end_matches(".00").to_owned();
        let pricing = terms.amount.map_or("open", |_| "fixed");
        let quantity = Some(terms.max_quantity).filter(|it| *it > 1);
        let mut texts = vec![
            ("title", Some(terms.title.clone())),
            ("description", terms.description.clone()),
            ("language", Some(terms.language.to_string())),
            ("pricing", Some(pricing.into())),
            ("amount", terms.amount.map(figure)),
            ("max_quantity", quantity.map(|it| it.to_string())),
            ("min_amount", terms.min_amount.map(figure)),
            ("max_amount", terms.max_amount.map(figure)),
            ("max_payments", terms.max_payments.map(|it| it.to_string())),
            (
                "last_day",
                terms.expires_at.map(|it| last_day(it).to_string()),
            ),
        ];
        let suggested = terms.suggested_amounts.iter().map(|it| Some(figure(*it)));
        texts.extend(SUGGESTED.into_iter().zip(suggested));
        let tick = |is_ticked: bool| is_ticked.then(|| TICKED.to_owned());
        texts.extend(DETAILS.map(|(name, it)| (name, tick(terms.required_details.contains(&it)))));
        for ((label, required), field) in QUESTIONS.into_iter().zip(&terms.fields) {
            texts.extend([
                (label, Some(field.label.clone())),
                (required, tick(field.required)),
            ]);
        }
        Self(
            texts
                .into_iter()
                .filter_map(|(name, text)| Some((name, text?)))
                .collect(),
        )
    }

    /// A missing field is empty.
    pub(super) fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        !self.text(name).is_empty()
    }

    pub(super) fn is_open_amount(&self) -> bool {
        self.text("pricing") == "open"
    }
}
