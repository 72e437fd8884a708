//! What `satim dev` prints when it is ready.

use anyhow::Context;
use satim_payments::Payment;
use satim_simulator::{Simulator, cards};
use serde_json::json;

use super::examples::Examples;
use super::folder::{Folder, OPERATOR};
use super::{fresh_reference, gateway};
use crate::cli::Output;

pub(super) fn print(
    output: Output,
    url: &str,
    folder: &Folder,
    simulator: &Simulator,
    sample: &Payment,
    examples: &Examples,
) -> anyhow::Result<()> {
    let Folder {
        api_key,
        webhook_secret,
        console_password,
        ..
    } = folder;
    let (checkout_url, simulator_url) = (&sample.checkout_url, simulator.url());
    let console_url = format!("{url}{}", crate::web::CONSOLE_PATH);
    let card = cards::ALL
        .iter()
        .find(|card| card.number == cards::ACCEPTED)
        .context("no test card")?;
    // A reference that is used again gives the same payment. Not every shell has `$RANDOM`.
    let reference = fresh_reference("order");
    let spare_logins = gateway::spare_logins()
        .map(|it| format!("{}:{}:{}", it.username, it.password, it.terminal_id));
    let gateway_url = simulator.base_url();
    let spare = spare_logins.join(" and ");
    let link_url = &examples.link.url;
    let bills = examples
        .bills
        .iter()
        .map(|(kind, bill)| format!("\n{:17}{}", format!("Bill, {kind}"), bill.url));
    let bills = String::from_iter(bills);
    let bill_urls = Vec::from_iter(examples.bills.iter().map(|(_, bill)| &bill.url));
    let text = format!(
        r#"satim is running against a simulator. No money moves.

Pay here         {checkout_url}
with the card    {}, expiry {}, CVV2 {}, password {}

Permanent link   {link_url}{bills}

Console          {console_url}
log in as        {OPERATOR}, password {console_password}

API key          {api_key}
Webhook secret   {webhook_secret}
Simulator        {simulator_url}/_simulator/orders
Spare logins     {spare} (user:password:terminal), at {gateway_url}

Create another payment:
  curl {url}/v1/payments -H 'Authorization: Bearer {api_key}' -H 'Content-Type: application/json' -d '{{"reference": "{reference}-'$RANDOM'", "amount": "1500.00"}}'

Events:"#,
        card.number,
        card.expiry,
        card.cvv,
        cards::PASSWORD,
    );
    let facts = json!({
        "url": url, "api_key": api_key, "webhook_secret": webhook_secret,
        "simulator_url": simulator_url, "checkout_url": checkout_url, "spare_logins": spare_logins,
        "link_url": link_url, "bill_urls": bill_urls,
        "console_url": console_url, "console_user": OPERATOR, "console_password": console_password,
    });
    Ok(output.print(&facts, text)?)
}
