//! Each event as a line, with the money that it is about.

use std::collections::HashMap;

use satim::Balance;
use satim_inbox::limits::MAX_PAGE_SIZE;
use satim_inbox::{Cursor, Outbox};
use satim_payments::{
    ALGIERS, EventType, OperationStatus, Payment, PaymentEvent, PaymentId, PaymentSnapshot,
};

use super::POLL_INTERVAL;
use crate::cli::Output;

pub(super) struct Feed {
    outbox: Outbox,
    cursor: Cursor,
    /// An event has only the totals after its change, so each payment's last ones are kept.
    totals: HashMap<PaymentId, Totals>,
}

#[derive(Clone, Copy)]
struct Totals {
    captured: Balance,
    refunded: Balance,
}

impl Totals {
    const NONE: Self = Self {
        captured: Balance::ZERO,
        refunded: Balance::ZERO,
    };

    fn of(payment: &PaymentSnapshot) -> Self {
        Self {
            captured: payment.amount_captured,
            refunded: payment.amount_refunded,
        }
    }
}

impl Feed {
    /// Of the events that are yet to come.
    pub(super) async fn after(earlier: &[Payment], outbox: Outbox) -> anyhow::Result<Self> {
        let totals = earlier
            .iter()
            .map(|it| (it.id.clone(), Totals::of(&it.into())));
        Ok(Self {
            cursor: outbox.latest_cursor().await?,
            outbox,
            totals: totals.collect(),
        })
    }

    /// Ends when nobody reads the output any more.
    pub(super) async fn print(mut self, output: Output) -> std::io::Result<()> {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            let Ok(page) = self.outbox.events(Some(self.cursor), MAX_PAGE_SIZE).await else {
                continue;
            };
            self.cursor = page.next_cursor;
            for event in page.events {
                let time = ALGIERS.to_datetime(event.timestamp()).strftime("%T");
                let mut line = format!("  {time}  {}", event.event_type());
                if let Ok(PaymentEvent { kind, data, .. }) = serde_json::from_str(event.body()) {
                    let before = self.totals.insert(data.id.clone(), Totals::of(&data));
                    let money = money(kind, &data, before.unwrap_or(Totals::NONE));
                    line += &format!("  {} {money}", data.reference);
                }
                output.print(&event, line)?;
            }
        }
    }
}

fn money(kind: EventType, payment: &PaymentSnapshot, before: Totals) -> String {
    let (currency, refunded) = (payment.currency, payment.amount_refunded);
    let mut operations = payment.operations.iter();
    let failed = operations.rfind(|it| it.status == OperationStatus::Failed);
    match (kind, failed) {
        (EventType::Paid, _) => format!("{} {currency}", payment.amount_captured),
        (EventType::Refunded, _) if refunded < before.refunded => {
            let undone = before.refunded.saturating_sub(refunded);
            format!("{undone} {currency} taken back by the bank, {refunded} refunded so far")
        }
        (EventType::Refunded, _) => {
            let refund = refunded.saturating_sub(before.refunded);
            format!("{refund} {currency}, {refunded} refunded so far")
        }
        (EventType::Reversed, _) if before.captured != Balance::ZERO => {
            format!("{} {currency}", before.captured)
        }
        (EventType::OperationFailed, Some(operation)) => {
            format!("{} of {} {currency}", operation.kind, operation.amount)
        }
        _ => format!("{} {currency}", payment.amount),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refund_that_the_bank_undid_is_not_shown_as_a_new_one() {
        let time = "2027-01-15T10:00:00Z";
        let payment = serde_json::from_value(serde_json::json!({
            "id": format!("pay_{}", "0".repeat(32)), "reference": "book", "currency": "DZD",
            "amount": "1500.00", "amount_captured": "1500.00", "amount_refunded": "500.00",
            "status": "partially_refunded", "language": "fr", "capture": "automatic",
            "metadata": {}, "checkout_url": "", "version": 9, "attempts": [], "operations": [],
            "created_at": time, "expires_at": time,
        }));
        let before = Totals {
            captured: "1500".parse().unwrap(),
            refunded: "700".parse().unwrap(),
        };
        assert_eq!(
            money(EventType::Refunded, &payment.unwrap(), before),
            "200.00 DZD taken back by the bank, 500.00 refunded so far"
        );
    }
}
