use anyhow::bail;
use satim_payments::limits::MAX_PAGE_SIZE;
use satim_payments::{Filter, Payment, Payments};

/// The one payment that a person means by this id, reference, order number or order id.
pub(super) async fn find(payments: &Payments, name: &str) -> anyhow::Result<Payment> {
    let name = name.trim();
    let mut filter = Filter::default();
    filter.search = Some(name.into());
    let found = payments.list(&filter, None, MAX_PAGE_SIZE).await?.payments;
    match found.as_slice() {
        [payment] => Ok(payment.clone()),
        [] => bail!("no payment has {name:?} as its id, reference, order number or order id"),
        several => {
            let choices: Vec<_> = several
                .iter()
                .map(|payment| format!("{} ({})", payment.id, payment.status))
                .collect();
            bail!(
                "{name:?} names several payments; give one of these ids:\n  {}",
                choices.join("\n  ")
            )
        }
    }
}
