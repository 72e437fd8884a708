use satim::OrderId;
use satim_payments::{Adopted, Payment};
use serde::Serialize;

use super::find::find;
use super::show::facts;
use crate::cli::{Output, actor, worker};
use crate::service::{Merchant, Service};

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    payment: &'a Payment,
    /// False if the books had the order already.
    adopted: bool,
}

pub(super) async fn adopt(
    service: &Service,
    merchant: &Merchant,
    order_id: &OrderId,
    payment: Option<&str>,
    output: Output,
) -> anyhow::Result<()> {
    let payments = merchant.payments()?;
    let owner = match payment {
        Some(name) => Some(find(payments, name).await?.id),
        None => None,
    };
    let actor = actor::name();
    let adopting = async {
        Ok(payments
            .adopt(order_id, owner.as_ref(), Some(&actor))
            .await?)
    };
    let Adopted {
        payment, is_new, ..
    } = worker::beside(service, merchant, adopting).await?;

    let result = if is_new {
        "The order is now in the books."
    } else {
        "The order was already in the books."
    };
    let shown = Shown {
        payment: &payment,
        adopted: is_new,
    };
    Ok(output.print(&shown, format_args!("{result}\n\n{}", facts(&payment)))?)
}
