use jiff::Timestamp;
use satim::{Amount, Currency, Language};
use satim_inbox::Transaction;

use super::{items, text};
use crate::limits::{MAX_DESCRIPTION_CHARS, MAX_REFERENCE_CHARS};
use crate::model::{
    Answer, BillId, Capture, CustomerDetails, CustomerId, Item, LinkId, Metadata, Payment,
    PaymentId,
};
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
    /// Where it leads instead once the payment is paid or authorized.
    pub success_url: Option<String>,
    /// Where it leads instead when the payment was not made.
    pub failure_url: Option<String>,
    /// Who pays.
    pub customer: Option<CustomerDetails>,
    /// What it is for. The lines must add up to the amount, unless there are none.
    pub items: Vec<Item>,
    /// The shop's own data.
    pub metadata: Metadata,
    /// When it stops taking attempts. In 24 hours by default.
    pub expires_at: Option<Timestamp>,
    #[doc(hidden)]
    pub origin: Origin,
}

/// What a link or a bill knows of the payment that it makes.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The link.
    pub link_id: Option<LinkId>,
    /// The bill.
    pub bill_id: Option<BillId>,
    /// A customer who is stored already.
    pub customer_id: Option<CustomerId>,
    /// Checked by the link.
    pub answers: Vec<Answer>,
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
            success_url: None,
            failure_url: None,
            customer: None,
            items: Vec::new(),
            metadata: Metadata::default(),
            expires_at: None,
            origin: Origin::default(),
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
    #[doc(hidden)]
    pub fn found(payment: Payment, ignored_fields: Vec<&'static str>) -> Self {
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
        self.create_on(None, new).await
    }

    /// As [`create`](Self::create), inside your transaction: the payment exists if you commit it,
    /// together with your own rows. Hand its link out only after the commit.
    ///
    /// ```no_run
    /// # use satim_payments::{NewPayment, Payments};
    /// # async fn order(database: satim_inbox::Database, payments: Payments) -> Result<(), Box<dyn std::error::Error>> {
    /// let mut tx = database.begin().await?;
    /// tx.query("UPDATE stock SET units = units - 1 WHERE item = 'atlas'").execute().await?;
    /// let created = payments.create_in(&mut tx, NewPayment::new("order-1042", "1500".parse()?)).await?;
    /// if created.is_new {
    ///     tx.commit().await?;
    /// }
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// As `create`; `invalid_field` if the transaction is of another app or environment. It can
    /// still be committed after any error but a storage error.
    pub async fn create_in(&self, tx: &mut Transaction, new: NewPayment) -> Result<Created, Error> {
        self.inner.store.ensure_ours(tx)?;
        self.create_on(Some(tx), new).await
    }

    async fn create_on(
        &self,
        mut tx: Option<&mut Transaction>,
        new: NewPayment,
    ) -> Result<Created, Error> {
        let (store, names_expiry) = (&self.inner.store, new.expires_at.is_some());
        let customer = new
            .customer
            .as_ref()
            .map(CustomerDetails::checked)
            .transpose()?;
        let customer = customer.as_ref().filter(|it| !it.is_empty());
        let payment = self.check(new)?;
        let still_payable = payment.expires_at > payment.created_at;
        // The holder of the reference may let go of it between our insert and our lookup.
        for _ in 0..3 {
            let stored = match &mut tx {
                _ if !still_payable || self.is_suspended() => None,
                Some(tx) => store.insert_in(tx, &payment, customer).await?,
                None => store.insert(&payment, customer).await?,
            };
            if let Some(payment) = stored {
                if tx.is_some() {
                    store.note_rows_later(1);
                }
                return Ok(Created {
                    payment,
                    is_new: true,
                    ignored_fields: Vec::new(),
                });
            }
            let lookup = Lookup::Holder(&payment.reference);
            let holder = match &mut tx {
                Some(tx) => store.find_in(tx, lookup).await?,
                None => store.find(lookup).await?,
            };
            match holder {
                Some(holder) => {
                    let mut found = same_terms(holder, &payment, names_expiry)?;
                    if self
                        .is_another_customer(tx, &found.payment, customer)
                        .await?
                    {
                        found.ignored_fields.push("customer");
                    }
                    return Ok(found);
                }
                None if self.is_suspended() => return Err(Error::suspended()),
                None if still_payable => {}
                None => return Err(Error::invalid("expires_at", "must be in the future")),
            }
        }
        Err(Error::reference_changes_hands())
    }

    async fn is_another_customer(
        &self,
        tx: Option<&mut Transaction>,
        holder: &Payment,
        asked: Option<&CustomerDetails>,
    ) -> Result<bool, Error> {
        let Some(asked) = asked else {
            return Ok(false);
        };
        let stored = match tx {
            Some(tx) => {
                let id = Vec::from_iter(&holder.customer_id);
                self.customers_in(tx, &id).await?.into_values().next()
            }
            None => self.customer_of(holder).await?,
        };
        Ok(stored.is_none_or(|it| it.details.fingerprint() != asked.fingerprint()))
    }

    fn check(&self, new: NewPayment) -> Result<Payment, Error> {
        let reference = text::line("reference", &new.reference, MAX_REFERENCE_CHARS)?;
        let description = new.description.as_deref();
        let description = text::paragraph("description", description, MAX_DESCRIPTION_CHARS)?;
        self.check_amount("amount", new.amount)?;
        let to_shop = |field, url: Option<String>| {
            let checked = url.map(|url| self.inner.links.return_to_shop(field, &url));
            checked.transpose()
        };

        let now = self.now();
        let blank = Payment::blank(PaymentId::new(now), reference.into(), new.amount, now);
        Ok(self.inner.store.linked(Payment {
            currency: new.currency,
            description: description.map(String::from),
            language: new.language,
            capture: new.capture,
            return_url: to_shop("return_url", new.return_url)?,
            success_url: to_shop("success_url", new.success_url)?,
            failure_url: to_shop("failure_url", new.failure_url)?,
            items: items::checked(new.items, new.amount)?,
            customer_id: new.origin.customer_id,
            link_id: new.origin.link_id,
            bill_id: new.origin.bill_id,
            answers: new.origin.answers,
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
            "success_url",
            differs(&wanted.success_url, &holder.success_url),
        ),
        (
            "failure_url",
            differs(&wanted.failure_url, &holder.failure_url),
        ),
        (
            "items",
            !wanted.items.is_empty() && wanted.items != holder.items,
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
