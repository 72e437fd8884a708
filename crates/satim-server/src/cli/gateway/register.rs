use satim::{Client, Error, RegisteredOrder, Registration, ReturnUrl};

use super::Money;
use crate::settings::Settings;

/// Create an order, and print the address of its payment page
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  satim gateway register --amount 1500 --return-url https://example.dz/merci
  satim gateway register --amount 9000 --return-url https://example.dz --reference stay-77 --pre-auth")]
pub(super) struct Arguments {
    #[command(flatten)]
    money: Money,
    /// Where the customer's browser comes back
    #[arg(long, value_name = "URL")]
    return_url: String,
    /// Where it comes back after a refusal [default: the return URL]
    #[arg(long, value_name = "URL")]
    fail_url: Option<String>,
    /// 1 to 10 letters or digits, never used before [default: random]
    #[arg(long, value_name = "NUMBER")]
    order_number: Option<String>,
    /// Your name for the purchase. However often it is given, it makes one order at most
    #[arg(long, conflicts_with = "order_number")]
    reference: Option<String>,
    /// Shown on the payment page
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// Only hold the money, until `deposit` or `reverse`
    #[arg(long)]
    pre_auth: bool,
}

pub(super) async fn call(
    arguments: Arguments,
    client: &Client,
    settings: &Settings,
) -> Result<RegisteredOrder, Error> {
    let Arguments {
        money,
        return_url,
        fail_url,
        order_number,
        reference,
        description,
        pre_auth,
    } = arguments;
    let guard = if settings.allow_private_urls {
        ReturnUrl::allow_private
    } else {
        ReturnUrl::public
    };
    let mut order = Registration::new(money.amount.parse()?, guard(&return_url)?)
        .currency(money.currency.parse()?);
    if let Some(url) = fail_url {
        order = order.fail_url(guard(&url)?);
    }
    if let Some(number) = order_number {
        order = order.order_number(number.parse()?);
    }
    if let Some(text) = description {
        order = order.description(text)?;
    }
    match (reference, pre_auth) {
        (None, false) => client.register(&order).await,
        (None, true) => client.register_pre_auth(&order).await,
        (Some(reference), false) => client.safe_register(&order, &reference).await,
        (Some(reference), true) => client.safe_register_pre_auth(&order, &reference).await,
    }
}
