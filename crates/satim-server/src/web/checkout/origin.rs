//! The link or the bill that made a payment, as the way on when that payment has ended unpaid.

use satim_billing::BillStatus;
use satim_payments::{Error, ErrorKind, Payment, Status, UnpayableReason};

use super::Checkout;

pub(super) struct Origin {
    /// Its page, in the payment's language.
    pub url: String,
    /// None for a link.
    bill: Option<BillStatus>,
}

impl Origin {
    /// None while the payment can be paid or has its money, so those pages cost no further query.
    pub(super) async fn of(checkout: &Checkout, payment: &Payment) -> Result<Option<Self>, Error> {
        let has_ended = match payment.status {
            Status::Open => payment.unpayable_reason.is_some(),
            status => matches!(
                status,
                Status::Cancelled | Status::Expired | Status::Reversed
            ),
        };
        let billing = &checkout.billing;
        let found = match (&payment.link_id, &payment.bill_id) {
            (Some(id), _) if has_ended => {
                let link = billing.link(id).await;
                link.map(|it| (format!("link/{}", it.token), None))
            }
            (_, Some(id)) if has_ended => {
                let bill = billing.bill(id).await;
                bill.map(|it| (format!("bill/{}", it.token), Some(it.status)))
            }
            _ => return Ok(None),
        };
        match found {
            Ok((path, bill)) => Ok(Some(Self {
                url: format!("{}/{path}?lang={}", checkout.root, payment.language),
                bill,
            })),
            // A restore may have lost it.
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The name and the icon of the notice for a bill that asks for nothing more.
    pub(super) fn closed_as(&self) -> Option<(&'static str, &'static str)> {
        closed_bill(self.bill?)
    }

    /// The key of the text that says what to do next.
    pub(super) fn advice(&self, payment: &Payment) -> &'static str {
        match (self.bill, payment.unpayable_reason) {
            (None, _) => "origin-link-advice",
            (Some(_), Some(UnpayableReason::TooManyAttempts)) => "origin-bill-exhausted",
            (Some(_), _) => "origin-bill-advice",
        }
    }

    /// The key of the button's text.
    pub(super) fn label(&self) -> &'static str {
        self.bill
            .map_or("origin-link-action", |_| "origin-bill-action")
    }
}

pub(super) fn closed_bill(status: BillStatus) -> Option<(&'static str, &'static str)> {
    match status {
        BillStatus::Open => None,
        BillStatus::Paid => Some(("bill-paid", "check")),
        BillStatus::Settled => Some(("bill-settled", "check")),
        _ => Some(("bill-void", "cross")),
    }
}
