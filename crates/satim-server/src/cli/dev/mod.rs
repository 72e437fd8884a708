mod folder;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use satim_inbox::{Cursor, Outbox};
use satim_payments::{EventType, NewPayment, Payment, Payments};
use satim_simulator::{Simulator, cards};
use serde_json::{Value, json};

use self::folder::{Folder, OPERATOR};
use super::{Output, serve};
use crate::cli::logs;
use crate::service::Service;
use crate::settings::origin_of;

const FEED_POLL: Duration = Duration::from_millis(200);

/// Run the service and a simulated gateway together, with no settings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  satim dev --forward-to http://127.0.0.1:3000/payment-events")]
pub(super) struct Arguments {
    /// Where the service listens. The simulator takes a free port on the same address
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// Where the database, the secrets and the mail are kept
    #[arg(long, value_name = "DIR", default_value = ".satim-dev")]
    data: PathBuf,
    /// Send each event here too, as a signed webhook
    #[arg(long, value_name = "URL")]
    forward_to: Option<String>,
}

pub(super) async fn run(arguments: Arguments, output: Output) -> anyhow::Result<ExitCode> {
    logs::start(logs::WARNINGS);
    let listener =
        serve::listen(arguments.listen).context("choose another address with --listen")?;
    let address = listener.local_addr()?;
    let simulator = Simulator::builder()
        .listen((address.ip(), 0).into())
        .start()
        .await?;
    let folder = Folder::open(arguments.data)?;
    let service =
        Service::open(folder.settings(address, &simulator, arguments.forward_to.as_deref())?)
            .await?;

    let cursor = service.outbox.latest_cursor().await?;
    let sample = sample_payment(service.payments()?).await?;
    let serving = serve::prepare(&service, listener, true)?;
    welcome(output, &origin_of(address), &folder, &simulator, &sample)?;
    tokio::spawn(print_events(service.outbox.clone(), cursor, output));
    serving.await;
    Ok(ExitCode::SUCCESS)
}

async fn sample_payment(payments: &Payments) -> anyhow::Result<Payment> {
    let reference = format!("commande-{}", hex::encode(rand::random::<[u8; 3]>()));
    let mut new = NewPayment::new(reference, "1500".parse()?);
    new.description = Some("3 livres, livraison à Oran".into());
    Ok(payments.create(new).await?.payment)
}

fn welcome(
    output: Output,
    url: &str,
    folder: &Folder,
    simulator: &Simulator,
    sample: &Payment,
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
    let text = format!(
        r#"satim is running against a simulator. No money moves.

Pay here         {checkout_url}
with the card    {}, expiry {}, CVV2 {}, password {}

Console          {console_url}
log in as        {OPERATOR}, password {console_password}

API key          {api_key}
Webhook secret   {webhook_secret}
Simulator        {simulator_url}/_simulator/orders

Create another payment:
  curl {url}/v1/payments -H 'Authorization: Bearer {api_key}' -H 'Content-Type: application/json' -d '{{"reference": "order-1", "amount": "1500.00"}}'

Events:"#,
        card.number,
        card.expiry,
        card.cvv,
        cards::PASSWORD,
    );
    let facts = json!({
        "url": url, "api_key": api_key, "webhook_secret": webhook_secret,
        "simulator_url": simulator_url, "checkout_url": checkout_url,
        "console_url": console_url, "console_user": OPERATOR, "console_password": console_password,
    });
    Ok(output.print(&facts, text)?)
}

/// Ends when nobody reads the output any more.
async fn print_events(outbox: Outbox, mut cursor: Cursor, output: Output) -> std::io::Result<()> {
    loop {
        tokio::time::sleep(FEED_POLL).await;
        let Ok(page) = outbox
            .events(Some(cursor), satim_inbox::limits::MAX_PAGE_SIZE)
            .await
        else {
            continue;
        };
        cursor = page.next_cursor;
        for event in page.events {
            let payment: Value = event.data().unwrap_or_default();
            let [reference, amount, refunded, currency] =
                ["reference", "amount", "amount_refunded", "currency"]
                    .map(|key| payment[key].as_str().unwrap_or_default());
            let mut about = format!("{reference} {amount} {currency}");
            if event.event_type() == EventType::Refunded.as_str() {
                about += &format!(", {refunded} refunded so far");
            }
            let time = satim_payments::ALGIERS
                .to_datetime(event.timestamp())
                .strftime("%T");
            output.print(
                &event,
                format_args!("  {time}  {}  {about}", event.event_type()),
            )?;
        }
    }
}
