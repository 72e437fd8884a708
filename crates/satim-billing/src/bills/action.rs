//! What the merchant asks to change.

use jiff::civil::Date;
use satim::{Amount, Language};
use satim_payments::CustomerDetails;

use super::{NewBill, Settlement};

/// What to correct in an open bill. A field that is `None` stays as it is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BillChanges {
    /// What is owed.
    pub amount: Option<Amount>,
    /// Who owes it. It replaces all three details, for this bill only.
    pub customer: Option<CustomerDetails>,
    /// An empty text removes it.
    pub description: Option<String>,
    /// The language of its page and of its messages.
    pub language: Option<Language>,
    /// `Some(None)` removes it.
    pub due_on: Option<Option<Date>>,
}

/// What the merchant can do to a bill.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum BillAction {
    /// Corrects an open bill. Its reference and its address stay.
    Correct(BillChanges),
    /// Records that an open bill was paid in cash, by cheque or by transfer.
    Settle(Settlement),
    /// Stops asking for an open bill. Its reference stays taken, and its series goes on.
    Void,
    /// Undoes a settlement or a voiding. If card money was accepted meanwhile, the bill is paid.
    Reopen,
    /// Ends the bill's series, and leaves its bills as they are.
    Stop,
}

impl BillChanges {
    pub(super) fn applied_to(&self, old: &NewBill) -> NewBill {
        NewBill {
            reference: old.reference.clone(),
            amount: self.amount.unwrap_or(old.amount),
            customer: self.customer.as_ref().unwrap_or(&old.customer).clone(),
            description: self
                .description
                .as_ref()
                .or(old.description.as_ref())
                .cloned(),
            language: self.language.unwrap_or(old.language),
            due_on: self.due_on.unwrap_or(old.due_on),
            repeat: old.repeat,
        }
    }
}
