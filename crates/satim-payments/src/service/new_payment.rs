use jiff::Timestamp;
use satim::{Amount, Currency, Language};

use super::text;
use crate::limits::{MAX_DESCRIPTION_CHARS, MAX_REFERENCE_CHARS};
use crate::model::{Capture, Metadata, Payment, PaymentId};
use crate::store::Lookup;
use crate::{Error, Payments};

/// What the shop wants paid.
///
/// ```
/// use satim_payments::{Capture, NewPayment};
///
/// let mut new = NewPayment::new("order-1042", "1500".parse()?);
/// new.capture = Capture::Manual;
/// # Ok::<(), satim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NewPayment {
    /// The shop's name for it. Spaces around it are dropped.
    pub reference: String,
    /// What to pay.
    pub amount: Amount,
    /// Dinars by default.
    pub currency: Currency,
    /// Shown to the customer.
    pub description: Option<String>,
    /// French by default.
    pub language: Language,
    /// Automatic by default.
    pub capture: Capture,
    /// The shop's page that the result page leads back to.
    pub return_url: Option<String>,
    /// The shop's own data.
    pub metadata: Metadata,
    /// When it stops taking attempts. In 24 hours by default.
    pub expires_at: Option<Timestamp>,
}

impl NewPayment {
    /// A payment with every option at its default.
    pub fn new(reference: impl Into<String>, amount: Amount) -> Self {
        Self {
            reference: reference.into(),
            amount,
            currency: Currency::default(),
            description: None,
            language: Language::default(),
            capture: Capture::default(),
            return_url: None,
            metadata: Metadata::default(),
            expires_at: None,
        }
    }
}

/// What [`Payments::create`] and [`Payments::renew`] give.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Created {
    /// The payment under that reference.
    pub payment: Payment,
    /// False if it was there already.
    pub is_new: bool,
    /// If it was there already, the fields that were asked for with another value than it has.
    /// [`Payments::update`] changes some of them.
    pub ignored_fields: Vec<&'static str>,
}

impl Created {
    pub(super) fn found(payment: Payment, ignored_fields: Vec<&'static str>) -> Self {
        Self {
            payment,
            is_new: false,
            ignored_fields,
        }
    }
}

impl Payments {
    /// Creates a payment, or finds the one with the same reference, amount, currency and capture.
    /// A reference is free again once its payment is cancelled, expired or reversed.
    /// One that is found may have a link that [cannot be paid](Payment::unpayable_reason).
    ///
    /// # Errors
    /// `invalid_field`; `reference_in_use` if the reference has a payment with other terms;
    /// `merchant_suspended`, unless the payment was there already.
    pub async fn create(&self, new: NewPayment) -> Result<Created, Error> {
        let names_expiry = new.expires_at.is_some();
        let payment = self.check(new)?;
        let still_payable = payment.expires_at > payment.created_at;
        // The holder of the reference may let go of it between our insert and our lookup.
        for _ in 0..3 {
            if still_payable && !self.is_suspended() && self.inner.store.insert(&payment).await? {
                return Ok(Created {
                    payment,
                    is_new: true,
                    ignored_fields: Vec::new(),
                });
            }
            match self
                .inner
                .store
                .find(Lookup::Holder(&payment.reference))
                .await?
            {
                Some(holder) => return same_terms(holder, &payment, names_expiry),
                None if self.is_suspended() => return Err(Error::suspended()),
                None if still_payable => {}
                None => return Err(Error::invalid("expires_at", "must be in the future")),
            }
        }
        Err(Error::reference_changes_hands())
    }

    fn check(&self, new: NewPayment) -> Result<Payment, Error> {
        let reference = text::line("reference", &new.reference, MAX_REFERENCE_CHARS)?;
        let description = new.description.as_deref();
        let description = text::paragraph("description", description, MAX_DESCRIPTION_CHARS)?;
        let too_small = |error| Error::refused_value("amount", &error);
        self.inner
            .client
            .check_amount(new.amount)
            .map_err(too_small)?;
        let return_url = new
            .return_url
            .map(|url| self.inner.links.return_to_shop(&url));

        let now = self.now();
        let blank = Payment::blank(PaymentId::new(now), reference.into(), new.amount, now);
        Ok(self.inner.store.linked(Payment {
            currency: new.currency,
            description: description.map(String::from),
            language: new.language,
            capture: new.capture,
            return_url: return_url.transpose()?.map(|url| url.as_str().into()),
            metadata: new.metadata,
            expires_at: crate::store::as_stored(new.expires_at.unwrap_or(blank.expires_at)),
            ..blank
        }))
    }
}

fn same_terms(holder: Payment, wanted: &Payment, names_expiry: bool) -> Result<Created, Error> {
    let terms = |payment: &Payment| (payment.amount, payment.currency, payment.capture);
    if terms(&holder) == terms(wanted) {
        let ignored = ignored_fields(&holder, wanted, names_expiry);
        return Ok(Created::found(holder, ignored));
    }
    let Payment {
        id,
        amount,
        currency,
        capture,
        ..
    } = holder;
    let message =
        format!("the reference belongs to {id}, for {amount} {currency} with {capture} capture");
    Err(Error::reference_in_use(message))
}

/// An option that was left out asks for nothing.
fn ignored_fields(holder: &Payment, wanted: &Payment, names_expiry: bool) -> Vec<&'static str> {
    let differs = |asked: &Option<String>, stored| asked.is_some() && asked != stored;
    let has_metadata = wanted.metadata != Metadata::default();
    let fields = [
        (
            "description",
            differs(&wanted.description, &holder.description),
        ),
        ("language", wanted.language != holder.language),
        (
            "return_url",
            differs(&wanted.return_url, &holder.return_url),
        ),
        (
            "metadata",
            has_metadata && wanted.metadata != holder.metadata,
        ),
        (
            "expires_at",
            names_expiry && wanted.expires_at != holder.expires_at,
        ),
    ];
    let ignored = fields.into_iter().filter(|(_, is_ignored)| *is_ignored);
    ignored.map(|(name, _)| name).collect()
}
