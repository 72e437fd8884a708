//! Reads a link's form into terms. The library stops at the first fault and speaks English, so this
//! finds them all, and says each in the person's language.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use satim::{Amount, Currency};
use satim_billing::limits::{MAX_LABEL_CHARS, MAX_PLACES, MAX_QUANTITY, MAX_TITLE_CHARS};
use satim_billing::{Field, Link, LinkTerms};
use satim_payments::internal::text;
use satim_payments::limits::MAX_DESCRIPTION_CHARS;
use satim_payments::{Payments, Period, folded};

use super::draft::{DETAILS, Draft, QUESTIONS, SUGGESTED};
use super::last_day;
use crate::text::i18n::Translator;
use crate::text::{digits, typed_amount};

/// What is wrong, by the name of its field.
pub(super) type Faults = BTreeMap<&'static str, String>;

struct Reader<'a> {
    draft: &'a Draft,
    payments: &'a Payments,
    t: Translator<'a>,
    faults: Faults,
}

/// `link` is the one that is being changed, if any.
pub(super) fn read(
    draft: &Draft,
    link: Option<&Link>,
    payments: &Payments,
    t: Translator,
) -> Result<LinkTerms, Faults> {
    let mut reader = Reader {
        draft,
        payments,
        t,
        faults: Faults::new(),
    };
    let mut terms = reader.wording();
    match draft.is_open_amount() {
        true => reader.open_amount(&mut terms),
        false => reader.fixed_amount(&mut terms),
    }
    terms.max_payments = reader.places(link);
    terms.expires_at = reader.end(link.and_then(|it| it.terms.expires_at));
    let asked = DETAILS.into_iter().filter(|(name, _)| draft.has(name));
    terms.required_details = asked.map(|(_, detail)| detail).collect();
    terms.fields = reader.fields();
    match reader.faults.is_empty() {
        true => Ok(terms),
        false => Err(reader.faults),
    }
}

impl<'a> Reader<'a> {
    /// Keeps a field's first fault. A text that has a figure calls it `$figure`.
    fn refuse(&mut self, field: &'static str, fault: &str, figure: impl ToString) {
        let key = format!("console-links-fault-{fault}");
        let text = self.t.with(&key, &[("figure", &figure.to_string())]);
        self.faults.entry(field).or_insert(text);
    }

    fn given(&self, field: &str) -> Option<&'a str> {
        Some(self.draft.text(field)).filter(|it| !it.is_empty())
    }

    fn line(&mut self, field: &'static str, most: usize) -> Option<&'a str> {
        let line = self.given(field)?;
        if text::line(field, line, most).is_err() {
            self.refuse(field, "line", most);
        }
        Some(line)
    }

    fn wording(&mut self) -> LinkTerms {
        let mut terms = LinkTerms::new(self.line("title", MAX_TITLE_CHARS).unwrap_or_default());
        if terms.title.is_empty() {
            self.refuse("title", "no-name", "");
        }
        match text::paragraph(
            "description",
            self.given("description"),
            MAX_DESCRIPTION_CHARS,
        ) {
            Ok(description) => terms.description = description.map(String::from),
            Err(_) => self.refuse("description", "paragraph", MAX_DESCRIPTION_CHARS),
        }
        terms.language = self
            .draft
            .text("language")
            .parse()
            .unwrap_or(self.t.language());
        terms
    }

    fn amount(&mut self, field: &'static str) -> Option<Amount> {
        let fault = match typed_amount::read(self.given(field)?, Currency::Dzd) {
            Ok(amount) if self.payments.check_amount(field, amount).is_ok() => return Some(amount),
            Ok(_) => self.t.get("console-fault-amount"),
            Err(unclear) => unclear.explain(self.t),
        };
        self.faults.insert(field, fault);
        None
    }

    fn count(&mut self, field: &'static str, most: u32) -> Option<u32> {
        let typed = self.given(field)?.chars().filter_map(digits::western);
        let count = String::from_iter(typed.filter(|it| !it.is_whitespace())).parse();
        let count = count.ok().filter(|it| (1..=most).contains(it));
        if count.is_none() {
            self.refuse(field, "count", most);
        }
        count
    }

    fn fixed_amount(&mut self, terms: &mut LinkTerms) {
        terms.amount = self.amount("amount");
        terms.max_quantity = self.count("max_quantity", MAX_QUANTITY).unwrap_or(1);
        let Some(price) = terms.amount else {
            return self.refuse("amount", "no-amount", "");
        };
        let most = Amount::MAX.centimes() / price.centimes();
        if u64::from(terms.max_quantity) > most {
            self.refuse("max_quantity", "count", most);
        }
    }

    fn open_amount(&mut self, terms: &mut LinkTerms) {
        (terms.min_amount, terms.max_amount) =
            (self.amount("min_amount"), self.amount("max_amount"));
        let is_too_small = |amount| terms.min_amount.is_some_and(|least| amount < least);
        let is_too_large = |amount| terms.max_amount.is_some_and(|most| amount > most);
        if terms.max_amount.is_some_and(is_too_small) {
            self.refuse("max_amount", "bounds", "");
        }
        for field in SUGGESTED {
            match self.amount(field) {
                Some(it) if is_too_small(it) || is_too_large(it) => {
                    self.refuse(field, "suggested", "")
                }
                amount => terms.suggested_amounts.extend(amount),
            }
        }
        terms.suggested_amounts.sort();
        terms.suggested_amounts.dedup();
    }

    fn places(&mut self, link: Option<&Link>) -> Option<u32> {
        let places = self.count("max_payments", MAX_PLACES)?;
        let taken = link.map_or(0, |it| it.places_sold + it.places_held);
        if u64::from(places) < taken {
            self.refuse("max_payments", "taken", taken);
        }
        Some(places)
    }

    /// The first instant after the last day, in Algiers.
    fn end(&mut self, before: Option<Timestamp>) -> Option<Timestamp> {
        let typed = String::from_iter(self.given("last_day")?.chars().filter_map(digits::western));
        // A browser without a calendar lets people type the date.
        let day = typed
            .parse()
            .or_else(|_| Date::strptime("%d/%m/%Y", &typed));
        let day = day.ok().filter(|it| it.year() >= 1000);
        // The same day keeps an hour that the API set, and an end that has passed.
        if day.is_some() && day == before.map(last_day) {
            return before;
        }
        let end = day
            .and_then(|it| Period::new(it, it).ok())
            .map(|it| it.end());
        match end {
            None => self.refuse("last_day", "date", ""),
            Some(end) if end <= self.payments.now() => self.refuse("last_day", "past", ""),
            Some(_) => {}
        }
        end
    }

    fn fields(&mut self) -> Vec<Field> {
        let mut fields = Vec::<Field>::new();
        for (name, required) in QUESTIONS {
            let Some(label) = self.line(name, MAX_LABEL_CHARS) else {
                continue;
            };
            if fields.iter().any(|it| folded(&it.label) == folded(label)) {
                self.refuse(name, "twice", "");
            }
            fields.push(Field::new(label, self.draft.has(required)));
        }
        fields
    }
}
