//! What a payer asks of a link, and the payment that it becomes.

use jiff::{SignedDuration, Timestamp};
use satim::{Amount, Language};
use satim_payments::internal::text;
use satim_payments::{Answer, CustomerDetails, Error, Item, NewPayment};

use super::{Detail, Link, LinkTerms};
use crate::limits::MAX_ANSWER_CHARS;

/// Followed by the link's code. After a restore, it may be all that ties a payment to its link.
pub(super) const REFERENCE_PREFIX: &str = "link:";
/// The time to reach the card page. It is short where the payment keeps others from a place.
const LIFE_WITH_A_PLACE: SignedDuration = SignedDuration::from_mins(10);
const LIFE: SignedDuration = SignedDuration::from_hours(1);

/// What a payer asks of a link. The default is one place at the link's amount.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Purchase {
    /// For an open amount, what the payer chose. For a fixed one it may be given as a check, and
    /// must then be the total.
    pub amount: Option<Amount>,
    /// How many places. One by default.
    pub quantity: Option<u32>,
    /// Who pays.
    pub customer: CustomerDetails,
    /// What they wrote in the link's fields.
    pub answers: Vec<Answer>,
    /// The language of their pages. The link's by default.
    pub language: Option<Language>,
    /// The same key gives the same payment, for as long as that is open or paid. Whoever knows the
    /// key can so reach that payment.
    pub idempotency_key: Option<String>,
}

impl std::fmt::Debug for Purchase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Purchase").finish_non_exhaustive()
    }
}

impl Purchase {
    pub(super) fn places(&self) -> u32 {
        self.quantity.unwrap_or(1)
    }

    pub(super) fn as_payment(&self, link: &Link, now: Timestamp) -> Result<NewPayment, Error> {
        let terms = &link.terms;
        let own_part = hex::encode_upper(rand::random::<[u8; 6]>());
        let reference = format!("{REFERENCE_PREFIX}{}-{own_part}", link.code);
        let mut new = NewPayment::new(reference, self.total(terms)?);
        new.description = Some(terms.title.clone());
        new.language = self.language.unwrap_or(terms.language);
        if let Some(price) = terms.amount.filter(|_| terms.max_quantity > 1) {
            new.items = vec![Item::new(&terms.title, self.places(), price.into())];
        }
        new.customer = Some(self.checked_customer(terms)?);
        new.origin.answers = self.checked_answers(terms)?;
        new.origin.link_id = Some(link.id.clone());
        let life = terms.max_payments.map_or(LIFE, |_| LIFE_WITH_A_PLACE);
        new.expires_at = now.checked_add(life).ok();
        Ok(new)
    }

    fn total(&self, terms: &LinkTerms) -> Result<Amount, Error> {
        if !(1..=terms.max_quantity).contains(&self.places()) {
            let cause = match terms.max_quantity {
                1 => "must be 1 for this link".into(),
                most => format!("must be from 1 to {most}"),
            };
            return Err(Error::invalid("quantity", cause));
        }
        let Some(price) = terms.amount else {
            let missing = || Error::invalid("amount", "must be given, because this link has none");
            let chosen = self.amount.ok_or_else(missing)?;
            return terms.check_bounds("amount", chosen).map(|()| chosen);
        };
        let total = Amount::from_centimes(price.centimes() * u64::from(self.places()));
        let total = total.map_err(|error| Error::refused_value("quantity", &error))?;
        match self.amount {
            Some(given) if given != total => Err(Error::invalid(
                "amount",
                format!("must be {total}, or be left out"),
            )),
            _ => Ok(total),
        }
    }

    fn checked_customer(&self, terms: &LinkTerms) -> Result<CustomerDetails, Error> {
        let customer = self.customer.checked()?;
        for detail in &terms.required_details {
            let (field, given) = match detail {
                Detail::Name => ("customer.name", &customer.name),
                Detail::Email => ("customer.email", &customer.email),
                Detail::Phone => ("customer.phone", &customer.phone),
            };
            if given.is_none() {
                return Err(Error::invalid(field, "must be given for this link"));
            }
        }
        Ok(customer)
    }

    /// In the order of the fields, without the blank ones.
    fn checked_answers(&self, terms: &LinkTerms) -> Result<Vec<Answer>, Error> {
        let invalid = |cause: String| Error::invalid("answers", cause);
        let is_asked = |answer: &Answer| {
            terms
                .fields
                .iter()
                .any(|it| it.label == answer.label.trim())
        };
        if !self.answers.iter().all(is_asked) {
            return Err(invalid(
                "must each have the label of one of the link's fields".into(),
            ));
        }
        let mut answers = Vec::new();
        for field in &terms.fields {
            let label = &field.label;
            let mut given = self.answers.iter().filter(|it| it.label.trim() == label);
            let value = given.next().map_or("", |it| it.value.trim());
            if given.next().is_some() {
                return Err(invalid(format!("must answer \"{label}\" only once")));
            }
            if !value.is_empty() || field.required {
                let value = text::line("value", value, MAX_ANSWER_CHARS);
                let value = value.map_err(|error| {
                    invalid(format!("lacks a good answer to \"{label}\": its {error}"))
                })?;
                answers.push(Answer::new(label, value));
            }
        }
        Ok(answers)
    }
}
