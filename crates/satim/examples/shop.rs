//! A shop on the SDK alone, paid through the simulator: `cargo run -p satim --example shop`.
//!
//! It learns of a payment in three ways: the customer's return, a callback and a timer. All go
//! through one handler, so the first ships the book. Its records are in memory; a real shop keeps
//! them in a database, or leaves all this to `satim-payments`.

use std::collections::HashMap;
use std::error::Error as _;
use std::future::ready;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{StatusCode, Uri};
use axum::response::{Html, Redirect};
use axum::routing::get;
use satim::callback::{
    BoxError, Callback, Handler, MAX_CALLBACK_BYTES, Rejection, Verified, Verifier,
};
use satim::{
    Amount, Client, Credentials, Environment, Expected, Language, OrderId, Registration, ReturnUrl,
};
use satim_simulator::{CALLBACK_SECRET, PASSWORD, Simulator, TERMINAL_ID, USERNAME};
use tokio::net::TcpListener;

const HOME: &str = "<!doctype html><html lang=en><title>Bookshop</title>\
    <form method=post><button>Buy a book for 1500 DZD</button></form>";
/// Longer than the payment page lasts, so that a payment in its last second is still seen.
const WATCH_FOR: Duration = Duration::from_hours(1);

struct Sale {
    expected: Expected,
    opened: Instant,
    is_finished: bool,
    books_shipped: u32,
}

#[derive(Clone, Default)]
struct Sales(Arc<Mutex<HashMap<OrderId, Sale>>>);

impl Sales {
    fn lock(&self) -> MutexGuard<'_, HashMap<OrderId, Sale>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone)]
pub(crate) struct Shop {
    pub(crate) origin: String,
    client: Client,
    handler: Handler,
    sales: Sales,
}

#[tokio::main]
async fn main() -> Result<(), BoxError> {
    let gateway = Simulator::start().await?;
    let shop = Shop::open(&gateway.base_url(), Duration::from_secs(15)).await?;
    println!("The shop is at {}", shop.origin);
    std::future::pending().await
}

impl Shop {
    pub(crate) async fn open(gateway_url: &str, poll_interval: Duration) -> Result<Self, BoxError> {
        let credentials = Credentials::new(USERNAME, PASSWORD, TERMINAL_ID)?;
        let client = Client::builder(Environment::Test, credentials)
            .base_url(gateway_url)
            .build()?;

        let sales = Sales::default();
        let records = sales.clone();
        let lookup = move |id| {
            ready(Ok(records
                .lock()
                .get(&id)
                .map(|sale| sale.expected.clone())))
        };
        let handler = Handler::builder(client.clone(), lookup)
            .verifier(Verifier::hmac([CALLBACK_SECRET])?)
            .build()?;

        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let origin = format!("http://{}", listener.local_addr()?);
        let shop = Self {
            origin,
            client,
            handler,
            sales,
        };
        let routes = Router::new()
            .route("/", get(Html(HOME)).post(buy))
            .route("/return", get(come_back))
            .route("/callback", get(call_back).post(call_back));
        tokio::spawn(axum::serve(listener, routes.with_state(shop.clone())).into_future());
        tokio::spawn(shop.clone().watch(poll_interval));
        Ok(shop)
    }

    async fn register(&self) -> Result<Redirect, satim::Error> {
        let price = Amount::from_dinars(1500)?;
        // A shop on the internet uses `ReturnUrl::public`.
        let link = |path| ReturnUrl::allow_private(&format!("{}/{path}", self.origin));
        let registration = Registration::new(price, link("return")?)
            .callback_url(link("callback")?)
            .language(Language::English);
        let order = self.client.register(&registration).await?;
        let sale = Sale {
            expected: Expected::new(price).order_number(order.order_number().clone()),
            opened: Instant::now(),
            is_finished: false,
            books_shipped: 0,
        };
        self.sales.lock().insert(order.order_id().clone(), sale);
        Ok(Redirect::to(order.form_url().as_str()))
    }

    /// Called with no await after the handler's answer, so that a dropped request cannot come between.
    fn settle(&self, verified: &Verified) {
        if let Some(sale) = self.sales.lock().get_mut(verified.order_id()) {
            sale.is_finished |= verified.order().state().is_terminal();
            if verified.should_fulfil() {
                sale.books_shipped += 1;
                println!("Shipping a book for order {}", verified.order_id());
            }
        }
    }

    pub(crate) fn books_shipped(&self) -> u32 {
        self.sales
            .lock()
            .values()
            .map(|sale| sale.books_shipped)
            .sum()
    }

    /// The browser may never come back, callbacks may never come, and SATIM reverses a payment
    /// that nobody acknowledges.
    async fn watch(self, interval: Duration) {
        loop {
            tokio::time::sleep(interval).await;
            let open: Vec<_> = (self.sales.lock().iter())
                .filter(|(_, sale)| !sale.is_finished && sale.opened.elapsed() < WATCH_FOR)
                .map(|(id, _)| id.clone())
                .collect();
            for id in open {
                match self.handler.reconcile(&id).await {
                    Ok(verified) => self.settle(&verified),
                    Err(rejection) => eprintln!("Order {id}: {rejection:?}"),
                }
            }
        }
    }
}

type Refusal = (StatusCode, String);

/// A rejection's text is for the sender. Its source is for the log.
fn refuse(rejection: Rejection) -> Refusal {
    if let Some(cause) = rejection.source() {
        eprintln!("Refused, as {rejection}: {cause}");
    }
    let status = StatusCode::from_u16(rejection.http_status());
    (
        status.unwrap_or(StatusCode::INTERNAL_SERVER_ERROR),
        rejection.to_string(),
    )
}

async fn buy(State(shop): State<Shop>) -> Result<Redirect, Refusal> {
    shop.register().await.map_err(|error| {
        eprintln!("No order was registered: {error}");
        (
            StatusCode::SERVICE_UNAVAILABLE,
            "Payments are unavailable. Please try again.".into(),
        )
    })
}

async fn come_back(State(shop): State<Shop>, uri: Uri) -> Result<String, Refusal> {
    let link = Callback::from_query(uri.query().unwrap_or("")).map_err(refuse)?;
    let verified = shop
        .handler
        .reconcile(link.order_id())
        .await
        .map_err(refuse)?;
    shop.settle(&verified);
    let (message, books) = (
        verified.order().message(Language::English),
        shop.books_shipped(),
    );
    Ok(format!("{message}\nBooks shipped by this shop: {books}"))
}

async fn call_back(State(shop): State<Shop>, request: Request) -> Result<(), Refusal> {
    let (head, body) = request.into_parts();
    let body = axum::body::to_bytes(body, MAX_CALLBACK_BYTES).await;
    let body = body.map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    let callback = Callback::from_request(&Request::from_parts(head, body)).map_err(refuse)?;
    shop.settle(&shop.handler.inspect(&callback).await.map_err(refuse)?);
    Ok(())
}
