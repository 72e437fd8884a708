//! A shop that embeds its payments, and ships each order exactly once on `payment.paid`.
//!
//! `cargo run -p satim-payments --example bookshop [DATABASE]` plays one sale against the
//! simulator, on a SQLite file or a `postgres://` URL.

use std::time::Duration;

use satim::{Client, Credentials, Environment};
use satim_inbox::{
    Database, HandlerError, Job, Migration, Outbox, Outcome, Scope, Subscription, Worker,
};
use satim_payments::{NewPayment, PaymentSnapshot, Payments};
use satim_simulator::{PASSWORD, Simulator, TERMINAL_ID, USERNAME, cards};

const SHIPMENTS: &str = "CREATE TABLE shipments (reference TEXT NOT NULL)";

/// The shipment and the end of this job commit together, so neither happens without the other.
async fn ship(job: Job) -> Result<Outcome, HandlerError> {
    let payment: PaymentSnapshot = job.event()?.data()?;
    let mut tx = job.database().begin().await?;
    tx.query("INSERT INTO shipments VALUES ($1)")
        .bind(payment.reference)
        .execute()
        .await?;
    Ok(job.complete(tx, Outcome::finish()).await?)
}

#[tokio::main]
async fn main() -> Result<(), HandlerError> {
    let folder = tempfile::tempdir()?;
    let scratch = folder.path().join("shop.db").display().to_string();
    let location = std::env::args().nth(1).unwrap_or(scratch);
    println!("Shipments of the order: {}", sell_a_book(&location).await?);
    Ok(())
}

pub(crate) async fn sell_a_book(location: &str) -> Result<usize, HandlerError> {
    let gateway = Simulator::start().await?;
    let database = Database::open(
        location,
        Scope::new("bookshop", satim_inbox::Environment::Test)?,
    )
    .await?;
    database
        .migrate("shop_migrations", &[Migration::new(SHIPMENTS, SHIPMENTS)])
        .await?;
    let shipping = Subscription::new("shipping", ["payment.paid"])?;
    let outbox = Outbox::new(database.clone()).with_subscription(&shipping)?;

    let credentials = Credentials::new(USERNAME, PASSWORD, TERMINAL_ID)?;
    let client = Client::builder(Environment::Test, credentials)
        .base_url(gateway.base_url())
        .build()?;
    let payments = Payments::builder(client, "https://books.example.dz")
        .poll_interval(Duration::from_millis(200))
        .open(outbox)
        .await?;
    let worker = Worker::new(database.clone()).register(shipping.kind(), ship)?;
    tokio::spawn(payments.register_job(worker)?.run(std::future::pending()));

    let reference = format!("order-{}", payments.now().as_millisecond());
    let payment = payments
        .create(NewPayment::new(&reference, "1500".parse()?))
        .await?
        .payment;
    let page = payments.start_attempt(&payment.id).await?;
    println!(
        "The customer pays at {} and closes the browser.",
        page.form_url
    );
    gateway.pay(page.order_id.as_str(), cards::ACCEPTED)?;

    let shipments = || {
        database
            .query("SELECT 1 FROM shipments WHERE reference = $1")
            .bind(&reference)
            .all()
    };
    while shipments().await?.is_empty() {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    Ok(shipments().await?.len())
}
