//! A shop that ships each order once, however often Monedo says that it is paid.
//!
//! ```sh
//! MONEDO_WEBHOOK_SECRET=… cargo run -p satim-inbox --example monedo
//! ```
//!
//! It keeps `shop.db` in the current directory, and listens at
//! `http://127.0.0.1:8080/hooks/monedo`.

use std::path::Path;

use axum::Router;
use axum::routing::get;
use satim_inbox::{
    Database, Environment, Handler, HandlerError, Intake, Job, NewEvent, Outbox, Outcome, Scheme,
    Scope, SigningSecret, Source, Subscription, Worker, event_id,
};
use serde_json::{Value, json};
use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

#[tokio::main]
async fn main() -> Result<(), HandlerError> {
    let secret = std::env::var("MONEDO_WEBHOOK_SECRET").map_err(|_| "set MONEDO_WEBHOOK_SECRET")?;
    let listener = TcpListener::bind("127.0.0.1:8080").await?;
    println!(
        "Listening at http://{}/hooks/monedo",
        listener.local_addr()?
    );

    let stop = CancellationToken::new();
    let on_interrupt = stop.clone();
    tokio::spawn(async move {
        if tokio::signal::ctrl_c().await.is_ok() {
            on_interrupt.cancel();
        }
    });
    serve(listener, Path::new("shop.db"), &secret, stop).await
}

pub(crate) async fn serve(
    listener: TcpListener,
    file: &Path,
    secret: &str,
    stop: CancellationToken,
) -> Result<(), HandlerError> {
    // The shop's own pool and table. The inbox adds its tables beside them.
    let options = SqliteConnectOptions::new()
        .filename(file)
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full);
    let pool = SqlitePool::connect_with(options).await?;
    sqlx::query("CREATE TABLE IF NOT EXISTS shipments (order_id TEXT NOT NULL)")
        .execute(&pool)
        .await?;
    let database = Database::from_sqlite_pool(pool, Scope::new("shop", Environment::Test)?).await?;

    let shipping = Subscription::new("shipping", ["monedo.order.paid"])?;
    let outbox = Outbox::new(database.clone()).with_subscription(&shipping)?;
    let monedo = Source::new("monedo", Scheme::Monedo, [SigningSecret::new(secret)])?;
    let intake = Intake::new(outbox.clone()).with_source(monedo)?;
    let worker = Worker::new(database).register(shipping.kind(), Ship { outbox })?;

    let app = Router::new()
        .route("/", get("The shop"))
        .merge(intake.router());
    let server = axum::serve(listener, app).with_graceful_shutdown(stop.clone().cancelled_owned());
    let (served, ()) = tokio::join!(server, worker.run(stop.cancelled()));
    Ok(served?)
}

struct Ship {
    outbox: Outbox,
}

impl Handler for Ship {
    async fn run(&self, job: Job) -> Result<Outcome, HandlerError> {
        // Any call to another server belongs here, before the transaction.
        let data: Value = job.event()?.data()?;
        let Some(order) = data["event"]["data"]["object"]["id"].as_str() else {
            return Ok(Outcome::give_up("the event names no order"));
        };

        // The id derives from the order, so even a second event about it ships nothing more.
        // Its subject keeps it from being pruned.
        let shipped = NewEvent::new(
            &event_id(&[order, "shipped"]),
            "order.shipped",
            &json!({ "order": order }),
        )?
        .subject(order);
        let mut tx = job.database().begin().await?;
        if self.outbox.publish(&mut tx, shipped).await? {
            let connection = tx.sqlite().ok_or("this shop runs on SQLite")?;
            sqlx::query("INSERT INTO shipments VALUES ($1)")
                .bind(order)
                .execute(connection)
                .await?;
        }
        // The shipment, its event and the end of the job commit together, or not at all.
        Ok(job.complete(tx, Outcome::finish()).await?)
    }
}
