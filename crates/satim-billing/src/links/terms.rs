//! What a link offers, and the checks on it.

use jiff::Timestamp;
use satim::{Amount, Language};
use satim_payments::internal::{as_stored, text};
use satim_payments::limits::MAX_DESCRIPTION_CHARS;
use satim_payments::{Error, Payments, folded};
use serde::{Deserialize, Serialize};

use crate::limits::{
    MAX_FIELDS, MAX_LABEL_CHARS, MAX_PLACES, MAX_QUANTITY, MAX_SUGGESTED_AMOUNTS, MAX_TITLE_CHARS,
};

/// What a link offers. Its amounts are in dinars.
///
/// ```
/// let mut outing = satim_billing::LinkTerms::new("School outing");
/// outing.amount = Some("1500".parse()?);
/// outing.max_payments = Some(40);
/// outing.fields.push(satim_billing::Field::new("Pupil's name", true));
/// # Ok::<(), satim::Error>(())
/// ```
// The database holds this JSON, so a field that is added later needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct LinkTerms {
    /// What the payer pays for. It becomes each payment's description.
    pub title: String,
    /// More about it, on the link's page.
    pub description: Option<String>,
    /// The language in which its page opens.
    pub language: Language,
    /// The price of one place. Without it, the payer chooses the amount.
    pub amount: Option<Amount>,
    /// With a fixed amount, how many places one payer may take.
    pub max_quantity: u32,
    /// With an open amount, the least that is accepted.
    pub min_amount: Option<Amount>,
    /// With an open amount, the most that is accepted.
    pub max_amount: Option<Amount>,
    /// With an open amount, those that the page suggests.
    pub suggested_amounts: Vec<Amount>,
    /// The number of places. A payment takes as many as its quantity, which is usually one.
    pub max_payments: Option<u32>,
    /// No payment is created from then on.
    pub expires_at: Option<Timestamp>,
    /// The details of their own that each payer must give.
    pub required_details: Vec<Detail>,
    /// What else the payer is asked, such as a membership number.
    pub fields: Vec<Field>,
}

/// One of a customer's details.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = CustomerDetail))]
#[non_exhaustive]
pub enum Detail {
    /// Their name.
    Name,
    /// Their e-mail address.
    Email,
    /// Their phone number.
    Phone,
}

/// A line of text that a link asks its payers for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = LinkField))]
#[non_exhaustive]
pub struct Field {
    /// What the payer reads.
    pub label: String,
    /// Whether it must be filled in.
    #[serde(default)]
    pub required: bool,
}

impl Field {
    /// A field. It is checked with its link.
    pub fn new(label: impl Into<String>, required: bool) -> Self {
        Self {
            label: label.into(),
            required,
        }
    }
}

impl LinkTerms {
    /// An open amount, with no limit and no end.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            description: None,
            language: Language::default(),
            amount: None,
            max_quantity: 1,
            min_amount: None,
            max_amount: None,
            suggested_amounts: Vec::new(),
            max_payments: None,
            expires_at: None,
            required_details: Vec::new(),
            fields: Vec::new(),
        }
    }

    /// As they will be stored.
    pub(super) fn checked(mut self, payments: &Payments) -> Result<Self, Error> {
        self.title = text::line("title", &self.title, MAX_TITLE_CHARS)?.into();
        let description = self.description.as_deref();
        self.description =
            text::paragraph("description", description, MAX_DESCRIPTION_CHARS)?.map(String::from);
        self.expires_at = self.expires_at.map(as_stored);
        self.suggested_amounts.sort();
        self.suggested_amounts.dedup();
        self.required_details.sort();
        self.required_details.dedup();
        match self.amount {
            Some(price) => self.check_fixed_amount(price, payments)?,
            None => self.check_open_amount(payments)?,
        }
        if self
            .max_payments
            .is_some_and(|it| !(1..=MAX_PLACES).contains(&it))
        {
            return Err(Error::invalid(
                "max_payments",
                format!("must be from 1 to {MAX_PLACES}"),
            ));
        }
        self.check_fields()?;
        Ok(self)
    }

    fn check_fixed_amount(&self, price: Amount, payments: &Payments) -> Result<(), Error> {
        payments.check_amount("amount", price)?;
        let for_open_amounts = [
            ("min_amount", self.min_amount.is_some()),
            ("max_amount", self.max_amount.is_some()),
            ("suggested_amounts", !self.suggested_amounts.is_empty()),
        ];
        if let Some((field, _)) = for_open_amounts.into_iter().find(|(_, is_set)| *is_set) {
            return Err(Error::invalid(
                field,
                "is only for a link without an amount",
            ));
        }
        if !(1..=MAX_QUANTITY).contains(&self.max_quantity) {
            return Err(Error::invalid(
                "max_quantity",
                format!("must be from 1 to {MAX_QUANTITY}"),
            ));
        }
        let most = Amount::from_centimes(price.centimes() * u64::from(self.max_quantity));
        most.map(drop)
            .map_err(|_| Error::invalid("max_quantity", "makes the total too large"))
    }

    fn check_open_amount(&self, payments: &Payments) -> Result<(), Error> {
        if self.max_quantity != 1 {
            return Err(Error::invalid(
                "max_quantity",
                "is only for a link with an amount",
            ));
        }
        for (field, bound) in [
            ("min_amount", self.min_amount),
            ("max_amount", self.max_amount),
        ] {
            bound.map_or(Ok(()), |it| payments.check_amount(field, it))?;
        }
        if self
            .min_amount
            .zip(self.max_amount)
            .is_some_and(|(least, most)| least > most)
        {
            return Err(Error::invalid(
                "max_amount",
                "must not be less than min_amount",
            ));
        }
        if self.suggested_amounts.len() > MAX_SUGGESTED_AMOUNTS {
            let cause = format!("must be at most {MAX_SUGGESTED_AMOUNTS} amounts");
            return Err(Error::invalid("suggested_amounts", cause));
        }
        self.suggested_amounts.iter().try_for_each(|&amount| {
            payments.check_amount("suggested_amounts", amount)?;
            self.check_bounds("suggested_amounts", amount)
        })
    }

    pub(super) fn check_bounds(&self, field: &'static str, amount: Amount) -> Result<(), Error> {
        match (self.min_amount, self.max_amount) {
            (Some(least), _) if amount < least => {
                Err(Error::invalid(field, format!("must be at least {least}")))
            }
            (_, Some(most)) if amount > most => {
                Err(Error::invalid(field, format!("must be at most {most}")))
            }
            _ => Ok(()),
        }
    }

    fn check_fields(&mut self) -> Result<(), Error> {
        if self.fields.len() > MAX_FIELDS {
            return Err(Error::invalid(
                "fields",
                format!("must be at most {MAX_FIELDS}"),
            ));
        }
        let mut seen = Vec::new();
        for field in &mut self.fields {
            let label = text::line("label", &field.label, MAX_LABEL_CHARS);
            field.label = label
                .map_err(|error| Error::invalid("fields", format!("has a field whose {error}")))?
                .into();
            if seen.contains(&folded(&field.label)) {
                return Err(Error::invalid("fields", "must each have their own label"));
            }
            seen.push(folded(&field.label));
        }
        Ok(())
    }
}
