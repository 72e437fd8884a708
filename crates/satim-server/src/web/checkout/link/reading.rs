//! Reads a link's form into a purchase. It finds every fault, and says each in the payer's language.

use std::collections::BTreeMap;

use satim::{Amount, Currency};
use satim_billing::limits::MAX_ANSWER_CHARS;
use satim_billing::{Detail, Field, LinkTerms, Purchase};
use satim_payments::internal::{contact, text};
use satim_payments::limits::MAX_NAME_CHARS;
use satim_payments::{Answer, Payments};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::text::i18n::Translator;
use crate::text::money::dinars;
use crate::text::{digits, typed_amount};

pub(in crate::web::checkout) const ANSWER_PREFIX: &str = "answer-";
/// It sets a form's idempotency key apart from those of the API, which may be easy to guess.
pub(super) const KEY_PREFIX: &str = "page-form-";
const FORM_NAME_BYTES: usize = 16;
/// SATIM takes nothing smaller.
const LEAST_CENTIMES: u64 = 5000;

/// What is wrong, by the name of its input.
pub(super) type Faults = BTreeMap<String, String>;

/// The form as it was sent.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(in crate::web::checkout) struct Typed(BTreeMap<String, String>);

impl Typed {
    /// A missing input is empty.
    pub(super) fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", |it| it.trim())
    }

    /// The same only for the same showing of the form, with the same content.
    pub(super) fn key(&self) -> Option<String> {
        let is_ours = self.text("form").len() == 2 * FORM_NAME_BYTES;
        let digest = hex::encode(Sha256::digest(serde_json::json!(self.0).to_string()));
        is_ours.then(|| format!("{KEY_PREFIX}{digest}"))
    }
}

pub(super) fn new_form_name() -> String {
    hex::encode(rand::random::<[u8; FORM_NAME_BYTES]>())
}

/// By its label, so that an answer stays with its question when the merchant reorders them.
pub(super) fn input_of(field: &Field) -> String {
    let digest = Sha256::digest(&field.label);
    format!("{ANSWER_PREFIX}{}", hex::encode(&digest[..6]))
}

pub(super) fn input_of_detail(detail: Detail) -> &'static str {
    match detail {
        Detail::Email => "email",
        Detail::Phone => "phone",
        _ => "name",
    }
}

/// The merchant's minimum, or else the gateway's.
pub(super) fn least(terms: &LinkTerms) -> Amount {
    let of_the_gateway = Amount::from_centimes(LEAST_CENTIMES).expect("it is an amount");
    terms.min_amount.unwrap_or(of_the_gateway)
}

pub(super) struct Reader<'a> {
    pub typed: &'a Typed,
    pub terms: &'a LinkTerms,
    pub payments: &'a Payments,
    pub t: Translator<'a>,
    /// The most places of one payment.
    pub most: u32,
    /// The places that this payer could take, if the link has a limit.
    pub free: Option<u64>,
}

impl Reader<'_> {
    pub(super) fn purchase(&self) -> Result<Purchase, Faults> {
        let (mut purchase, mut faults) = (Purchase::default(), Faults::new());
        let mut refuse = |input: &str, fault| drop(faults.insert(input.into(), fault));
        purchase.language = Some(self.t.language());
        match self.terms.amount {
            Some(price) => match self.quantity() {
                Ok(quantity) => {
                    let total = Amount::from_centimes(price.centimes() * u64::from(quantity));
                    (purchase.quantity, purchase.amount) = (Some(quantity), total.ok());
                }
                Err(fault) => refuse("quantity", fault),
            },
            None => match self.amount() {
                Ok(amount) => purchase.amount = Some(amount),
                Err(fault) => refuse("amount", fault),
            },
        }
        for &detail in &self.terms.required_details {
            let customer = &mut purchase.customer;
            match (self.detail(detail), detail) {
                (Ok(email), Detail::Email) => customer.email = Some(email),
                (Ok(phone), Detail::Phone) => customer.phone = Some(phone),
                (Ok(name), _) => customer.name = Some(name),
                (Err(fault), _) => refuse(input_of_detail(detail), fault),
            }
        }
        for field in &self.terms.fields {
            let input = input_of(field);
            if field.required || !self.typed.text(&input).is_empty() {
                match self.line(&input, MAX_ANSWER_CHARS) {
                    Ok(value) => purchase.answers.push(Answer::new(&field.label, value)),
                    Err(fault) => refuse(&input, fault),
                }
            }
        }
        match faults.is_empty() {
            true => Ok(purchase),
            false => Err(faults),
        }
    }

    fn fault(&self, name: &str, most: impl ToString) -> String {
        let most = most.to_string();
        self.t
            .with(&format!("link-fault-{name}"), &[("most", &most)])
    }

    fn given(&self, input: &str) -> Result<&str, String> {
        match self.typed.text(input) {
            "" => Err(self.t.get("link-fault-missing")),
            text => Ok(text),
        }
    }

    fn line(&self, input: &str, most: usize) -> Result<String, String> {
        // A line that was pasted from a spreadsheet may have tabs.
        let typed = self.given(input)?.replace('\t', " ");
        let line = text::line("value", &typed, most).map(String::from);
        line.map_err(|_| self.fault("line", most))
    }

    fn detail(&self, detail: Detail) -> Result<String, String> {
        let input = input_of_detail(detail);
        let typed = self.given(input)?;
        match detail {
            Detail::Email => {
                (contact::email(typed).map(String::from)).ok_or_else(|| self.t.get("mail-invalid"))
            }
            Detail::Phone => contact::phone(typed).ok_or_else(|| self.t.get("link-fault-phone")),
            _ => self.line(input, MAX_NAME_CHARS),
        }
    }

    fn quantity(&self) -> Result<u32, String> {
        let typed = self.typed.text("quantity").chars();
        let typed = String::from_iter(typed.filter_map(digits::western));
        let quantity = if typed.is_empty() {
            Ok(1)
        } else {
            typed.parse()
        };
        let quantity = quantity.ok().filter(|it| (1..=self.most).contains(it));
        let quantity = quantity.ok_or_else(|| self.fault("quantity", self.most))?;
        match self.free {
            Some(free) if free < u64::from(quantity) => Err(self.fault("places", free)),
            _ => Ok(quantity),
        }
    }

    fn amount(&self) -> Result<Amount, String> {
        let suggested = self.typed.text("suggested").parse::<Amount>().ok();
        let amount = match suggested {
            Some(suggested) if self.typed.text("amount").is_empty() => suggested,
            _ => typed_amount::read(self.given("amount")?, Currency::Dzd)
                .map_err(|unclear| unclear.explain(self.t))?,
        };
        let least = least(self.terms);
        if suggested.is_some_and(|it| it != amount) {
            Err(self.t.get("link-fault-two-amounts"))
        } else if amount < least {
            Err((self.t).with("link-fault-least", &[("least", &dinars(least))]))
        } else if let Some(most) = self.terms.max_amount.filter(|most| amount > *most) {
            Err(self.fault("most", dinars(most)))
        } else if self.payments.check_amount("amount", amount).is_err() {
            Err(self.t.get("link-fault-centimes"))
        } else {
            Ok(amount)
        }
    }
}
