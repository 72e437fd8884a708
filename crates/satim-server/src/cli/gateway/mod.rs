//! Straight calls of the SDK, with no database.
//!
//! Values are taken as text and parsed here, so that a bad one is an `invalid_argument` like any
//! other that the SDK refuses.

mod printing;
mod register;

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use satim::{Client, Expected};

use self::printing::Answer;
use super::Output;
use super::existing::{Target, with_merchant};
use crate::settings::Settings;

/// Call the gateway directly, with no database
///
/// Nothing is journalled: a command that is run twice is sent twice. For the service's own
/// payments, use its API or its console.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  satim gateway register --amount 1500 --return-url https://example.dz/merci
  satim gateway confirm V721uPPfNNofVQAAABL3 --amount 1500
  satim gateway refund V721uPPfNNofVQAAABL3 --amount 500 --json")]
pub(super) struct Arguments {
    /// The language of the payment page and of messages: fr, ar or en
    #[arg(long, global = true, default_value = "fr", display_order = 99)]
    language: String,
    #[command(subcommand)]
    call: Call,
}

#[derive(clap::Subcommand)]
enum Call {
    Register(register::Arguments),
    /// Acknowledge an order, and check that a paid one has this amount
    ///
    /// SATIM cancels a payment that is never acknowledged. Any state is a success: read it.
    #[command(after_help = "Example:\n  satim gateway confirm V721uPPfNNofVQAAABL3 --amount 1500")]
    Confirm {
        #[command(flatten)]
        order: Order,
        #[command(flatten)]
        money: Money,
    },
    /// Read an order, without acknowledging it
    #[command(after_help = "Examples:
  satim gateway status V721uPPfNNofVQAAABL3 --extended
  satim gateway status --order-number 1042")]
    Status {
        /// The order's id at the gateway
        #[arg(required_unless_present = "order_number")]
        id: Option<String>,
        /// Find it by its number, as when the reply to its registration was lost
        #[arg(long, value_name = "NUMBER", conflicts_with = "id")]
        order_number: Option<String>,
        /// Use getOrderStatusExtended.do
        #[arg(long)]
        extended: bool,
    },
    /// Give back all or part of a payment
    #[command(after_help = "Example:\n  satim gateway refund V721uPPfNNofVQAAABL3 --amount 500")]
    Refund {
        #[command(flatten)]
        order: Order,
        #[command(flatten)]
        money: Money,
    },
    /// Capture a hold
    #[command(after_help = "Example:\n  satim gateway deposit V721uPPfNNofVQAAABL3 --amount 1200")]
    Deposit {
        #[command(flatten)]
        order: Order,
        /// In dinars, as 1500 or 1500.50 [default: all that is held]
        #[arg(long, allow_negative_numbers = true)]
        amount: Option<String>,
        /// DZD, USD or EUR
        #[arg(long, default_value = "DZD")]
        currency: String,
    },
    /// Release a hold, or void a payment
    #[command(after_help = "Example:\n  satim gateway reverse V721uPPfNNofVQAAABL3")]
    Reverse(Order),
    /// Close an order that is not paid
    #[command(
        after_help = "Example:\n  satim gateway decline V721uPPfNNofVQAAABL3 --order-number 1042"
    )]
    Decline {
        #[command(flatten)]
        order: Order,
        /// The number that it was registered under
        #[arg(long, value_name = "NUMBER")]
        order_number: String,
    },
}

#[derive(clap::Args)]
struct Order {
    /// The order's id at the gateway
    id: String,
}

#[derive(clap::Args)]
struct Money {
    /// In dinars, as 1500 or 1500.50
    #[arg(long, allow_negative_numbers = true)]
    amount: String,
    /// DZD, USD or EUR
    #[arg(long, default_value = "DZD")]
    currency: String,
}

pub(super) async fn run(
    arguments: Arguments,
    target: &Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let if_unknown = match arguments.call {
        Call::Refund { .. } | Call::Deposit { .. } => {
            Some("Read the order with `satim gateway status` before you try again.")
        }
        Call::Reverse(_) => Some(
            "Read the order with `satim gateway status`. The gateway takes no second reversal after \
             an error: if the money stays, refund it, after `deposit` if it is a hold.",
        ),
        _ => None,
    };
    match call(arguments, target).await {
        Ok(answer) => answer.print(output).map(|()| ExitCode::SUCCESS),
        Err(error) => printing::failure(&error, if_unknown, output).map(|()| ExitCode::FAILURE),
    }
}

async fn call(Arguments { language, call }: Arguments, target: &Target) -> anyhow::Result<Answer> {
    // The rules for serving, such as a public URL when live, do not concern a single call.
    let config = &target.config;
    let settings = match target.merchant {
        None => Arc::new(Settings::read(config)?),
        Some(_) => with_merchant(target, async |_, it| Ok(Arc::clone(&it.settings))).await?,
    };
    let account = settings
        .gateway
        .as_ref()
        .with_context(|| format!("{} has no [gateway]", config.display()))?;
    let language = language.parse()?;
    let client: Client = account
        .client(settings.environment)?
        .language(language)
        .build()?;
    let accepted = |_| Answer::Accepted;
    Ok(match call {
        Call::Register(arguments) => {
            Answer::Registered(register::call(arguments, &client, &settings).await?)
        }
        Call::Confirm { order, money } => {
            let expected = Expected::new(money.amount.parse()?).currency(money.currency.parse()?);
            Answer::Order(
                client.confirm(&order.id.parse()?, expected).await?,
                language,
            )
        }
        Call::Status {
            id,
            order_number,
            extended,
        } => {
            let id = id.unwrap_or_default();
            let order = match order_number {
                Some(number) => client.status_by_number(&number.parse()?).await?,
                None if extended => client.status_extended(&id.parse()?).await?,
                None => client.status(&id.parse()?).await?,
            };
            Answer::Order(order, language)
        }
        Call::Refund { order, money } => accepted(
            client
                .refund(
                    &order.id.parse()?,
                    money.amount.parse()?,
                    money.currency.parse()?,
                )
                .await?,
        ),
        Call::Deposit {
            order,
            amount,
            currency,
        } => {
            let amount = amount.as_deref().map(str::parse).transpose()?;
            accepted(
                client
                    .deposit(&order.id.parse()?, amount, currency.parse()?)
                    .await?,
            )
        }
        Call::Reverse(order) => accepted(client.reverse(&order.id.parse()?).await?),
        Call::Decline {
            order,
            order_number,
        } => accepted(
            client
                .decline(&order.id.parse()?, &order_number.parse()?)
                .await?,
        ),
    })
}
