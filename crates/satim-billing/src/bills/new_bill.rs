//! What the merchant asks to be paid, and the checks on it.

use jiff::civil::Date;
use satim::{Amount, Language};
use satim_payments::internal::text;
use satim_payments::limits::MAX_DESCRIPTION_CHARS;
use satim_payments::{CustomerDetails, Error, Payments};

use super::{Bill, Repeat};
use crate::handle::digest;
use crate::limits::MAX_BILL_REFERENCE_CHARS;

/// A year outside these is a typing mistake.
pub(crate) const DUE_YEARS: std::ops::RangeInclusive<i16> = 2000..=2099;

/// What a customer owes.
///
/// ```
/// let mut fees = satim_billing::NewBill::new("0012", "12400".parse()?);
/// fees.customer.email = Some("parent@example.dz".into());
/// fees.due_on = Some(jiff::civil::date(2030, 1, 5));
/// # Ok::<(), satim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NewBill {
    /// The merchant's name for it. Spaces around it are dropped.
    pub reference: String,
    /// What is owed, in dinars.
    pub amount: Amount,
    /// Who owes it.
    pub customer: CustomerDetails,
    /// Shown to the customer.
    pub description: Option<String>,
    /// French by default.
    pub language: Language,
    /// Without it, the bill is never late.
    pub due_on: Option<Date>,
    /// Makes it the first of a series, which counts from `due_on`, or else from today.
    pub repeat: Option<Repeat>,
}

impl NewBill {
    /// A bill with no customer, no description and no due date.
    pub fn new(reference: impl Into<String>, amount: Amount) -> Self {
        Self {
            reference: reference.into(),
            amount,
            customer: CustomerDetails::default(),
            description: None,
            language: Language::default(),
            due_on: None,
            repeat: None,
        }
    }

    /// As it will be stored.
    pub(crate) fn checked(&self, payments: &Payments) -> Result<Self, Error> {
        let description = self.description.as_deref();
        let reference = text::line("reference", &self.reference, MAX_BILL_REFERENCE_CHARS)?;
        payments.check_amount("amount", self.amount)?;
        Self::check_due_on(self.due_on)?;
        Ok(Self {
            reference: reference.into(),
            customer: self.customer.checked()?,
            description: text::paragraph("description", description, MAX_DESCRIPTION_CHARS)?
                .map(String::from),
            ..*self
        })
    }

    pub(crate) fn check_due_on(due_on: Option<Date>) -> Result<(), Error> {
        if due_on.is_some_and(|it| !DUE_YEARS.contains(&it.year())) {
            let (first, last) = DUE_YEARS.into_inner();
            return Err(Error::invalid(
                "due_on",
                format!("must be in a year from {first} to {last}"),
            ));
        }
        Ok(())
    }

    /// The bill as it stands, with the details of its customer.
    pub(super) fn like(bill: &Bill, customer: CustomerDetails) -> Self {
        Self {
            reference: bill.reference.clone(),
            amount: bill.amount,
            customer,
            description: bill.description.clone(),
            language: bill.language,
            due_on: bill.due_on,
            repeat: bill.repeat,
        }
    }

    /// Stands for everything that makes it this request and not another.
    pub(crate) fn terms(&self) -> String {
        let due_on = self.due_on.map(|it| it.to_string()).unwrap_or_default();
        let description = self.description.as_deref().unwrap_or_default();
        digest(&[
            &self.amount.to_string(),
            &due_on,
            description,
            &self.customer.fingerprint(),
        ])
    }

    /// The first field in which it differs from the bill that has its reference. None if it is that
    /// bill, as it stands or as it was created. What was erased is not compared.
    pub(crate) fn difference(
        &self,
        bill: &Bill,
        customer: &CustomerDetails,
    ) -> Option<&'static str> {
        let is_kept = bill.erased_at.is_none();
        let differences = [
            ("amount", self.amount != bill.amount),
            ("due_on", self.due_on != bill.due_on),
            (
                "customer",
                is_kept && self.customer.fingerprint() != customer.fingerprint(),
            ),
            (
                "description",
                is_kept && self.description != bill.description,
            ),
        ];
        let (field, _) = differences.into_iter().find(|(_, differs)| *differs)?;
        (bill.first_terms != Some(self.terms())).then_some(field)
    }
}
