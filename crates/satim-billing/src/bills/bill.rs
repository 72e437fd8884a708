use jiff::Timestamp;
use jiff::civil::Date;
use satim::{Amount, Balance, Language};
use satim_payments::{BillId, CustomerId, Error, PaymentId};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

use super::Repeat;

/// Where a bill stands.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub enum BillStatus {
    /// It can be paid, even after its due date.
    Open,
    /// It was paid by card. It stays paid after a refund, and opens again after a reversal.
    Paid,
    /// The merchant was paid in another way.
    Settled,
    /// The merchant no longer asks for it.
    Void,
}

/// How a bill was paid, if not by card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = SettlementMethod))]
#[non_exhaustive]
pub enum Method {
    /// In cash.
    Cash,
    /// By cheque.
    Cheque,
    /// By a bank or postal transfer.
    Transfer,
}

/// The merchant's word that a bill was paid in another way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Settlement {
    /// How, if they said.
    pub method: Option<Method>,
    /// Their own words, such as a cheque's number.
    pub note: Option<String>,
    /// Who recorded it.
    pub actor: Option<String>,
}

/// A request for payment, in dinars. It is not a tax invoice.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Bill {
    /// Our name for it.
    pub id: BillId,
    /// The merchant's name for it. No other bill ever has it.
    pub reference: String,
    /// Where it stands.
    pub status: BillStatus,
    /// What is owed.
    pub amount: Amount,
    /// What was paid by card, less refunds.
    pub amount_paid: Balance,
    /// Shown to the customer.
    pub description: Option<String>,
    /// Who owes it. Null once they have been erased.
    pub customer_id: Option<CustomerId>,
    /// The language of its page and of its messages.
    pub language: Language,
    /// The last day, in Algiers, on which it is not late.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>, format = Date))]
    pub due_on: Option<Date>,
    /// Its permanent page. Whoever has this link can see and pay the bill.
    pub url: String,
    /// Its open or paid payment, or else its latest.
    pub payment_id: Option<PaymentId>,
    /// How it was settled, if it was.
    pub settlement: Option<Settlement>,
    /// The import that created it, if one did.
    pub import_id: Option<String>,
    /// How often it comes again. Null if it does not, or once its series has been stopped.
    pub repeat: Option<Repeat>,
    /// The id of the first bill of its series, if it is part of one.
    pub series_id: Option<BillId>,
    /// When the next bill will be due. Only the latest bill of a series that goes on has it.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>, format = Date))]
    pub next_due_on: Option<Date>,
    /// Grows with every change.
    pub version: i64,
    /// When it was created.
    pub created_at: Timestamp,
    /// When it was paid, settled or made void.
    pub closed_at: Option<Timestamp>,
    /// When its customer and its description were erased, if they were.
    pub erased_at: Option<Timestamp>,
    /// The end of its address.
    #[serde(skip)]
    pub token: String,
    #[serde(skip)]
    pub(crate) first_terms: Option<String>,
    /// The date that it stands for in its series.
    #[serde(skip)]
    pub(crate) period: Option<Date>,
}

impl Bill {
    /// Whether it is open after its due date.
    pub fn is_late(&self, today: Date) -> bool {
        self.status == BillStatus::Open && self.due_on.is_some_and(|due| due < today)
    }

    /// P14: a person confirms what they saw, and nothing else.
    pub(super) fn ensure_version(&self, seen: Option<i64>) -> Result<(), Error> {
        match seen {
            Some(seen) if seen != self.version => Err(Error::conflict(
                "bill_changed",
                format!(
                    "the bill has changed, and its version is now {}",
                    self.version
                ),
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn ensure_open(&self) -> Result<(), Error> {
        match self.status {
            BillStatus::Open => Ok(()),
            status => Err(Error::conflict(
                "bill_not_open",
                format!("the bill is {status}"),
            )),
        }
    }
}
