mod centimes;
mod examples;
mod feed;
mod folder;
mod gateway;
mod welcome;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use satim_inbox::limits::MAX_PAGE_SIZE;
use satim_payments::{Filter, NewPayment, Payment, Payments};

use self::examples::Examples;
use self::feed::Feed;
use self::folder::Folder;
use super::{Output, serve};
use crate::cli::logs;
use crate::service::Service;
use crate::settings::{Role, listen_address, origin_of};

/// How often the terminal is brought up to date.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Run the service and a simulated gateway together, with no settings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  satim dev --forward-to http://127.0.0.1:3000/payment-events")]
pub(super) struct Arguments {
    /// Where the service listens. The simulator takes a free port on the same address
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = listen_address)]
    listen: SocketAddr,
    /// Where the database, the simulator's orders, the secrets and the mail are kept
    #[arg(long, value_name = "DIR", default_value = ".satim-dev")]
    data: PathBuf,
    /// Send each event here too, as a signed webhook
    #[arg(long, value_name = "URL")]
    forward_to: Option<String>,
    /// Make the console's login an administrator, to try merchants, keys and invitations
    #[arg(long)]
    administrator: bool,
}

pub(super) async fn run(arguments: Arguments, output: Output) -> anyhow::Result<ExitCode> {
    logs::start(logs::WARNINGS);
    let folder = Folder::open(arguments.data)?;
    let listener =
        serve::listen(arguments.listen).context("choose another address with --listen")?;
    let address = listener.local_addr()?;
    let simulator = gateway::start(&folder, address).await?;
    let role = if arguments.administrator {
        Role::Administrator
    } else {
        Role::Full
    };
    let settings = folder.settings(address, &simulator, role, arguments.forward_to.as_deref())?;
    let service = Service::open(settings).await?;
    let home = service.home();
    let payments = home.payments()?;

    // No job runs yet, so the simulator is whole before it is first asked about an order.
    let earlier = list_all(payments, &Filter::default()).await?;
    gateway::recreate_missing_orders(&simulator, &earlier)?;
    let feed = Feed::after(&earlier, home.outbox.clone()).await?;
    tokio::spawn(centimes::watch(payments.clone(), &earlier));
    drop(earlier);

    let sample = sample_payment(payments).await?;
    let examples = Examples::find_or_make(home.billing()?).await?;
    let serving = serve::prepare(&service, listener, true)?;
    welcome::print(
        output,
        &origin_of(address),
        &folder,
        &simulator,
        &sample,
        &examples,
    )?;
    tokio::spawn(feed.print(output));
    serving.await;
    Ok(ExitCode::SUCCESS)
}

async fn sample_payment(payments: &Payments) -> anyhow::Result<Payment> {
    let mut new = NewPayment::new(fresh_reference("commande"), "1500".parse()?);
    new.description = Some("3 livres, livraison à Oran".into());
    Ok(payments.create(new).await?.payment)
}

fn fresh_reference(prefix: &str) -> String {
    format!("{prefix}-{}", hex::encode(rand::random::<[u8; 3]>()))
}

async fn list_all(payments: &Payments, filter: &Filter) -> anyhow::Result<Vec<Payment>> {
    let (mut all, mut cursor) = (Vec::new(), None);
    loop {
        let page = payments.list(filter, cursor.as_deref(), MAX_PAGE_SIZE);
        let page = page.await?;
        all.extend(page.payments);
        cursor = page.next_cursor;
        if cursor.is_none() {
            return Ok(all);
        }
    }
}
