//! The client for programs that are not async. It needs the `blocking` feature.

use std::sync::{Arc, mpsc};

use tokio::runtime::{Builder, Runtime};
use tracing::Instrument;
use tracing::instrument::WithSubscriber;

use crate::{
    Accepted, Amount, Balance, Capabilities, Currency, Error, Expected, Language, Order, OrderId,
    OrderNumber, RegisteredOrder, Registration,
};

/// A [`crate::Client`] whose calls wait for their answer. Clones share one background thread.
///
/// ```
/// # use satim_simulator::{PASSWORD, TERMINAL_ID, USERNAME};
/// # let runtime = tokio::runtime::Runtime::new()?;
/// # let simulator = runtime.block_on(satim_simulator::Simulator::start())?;
/// # let credentials = satim::Credentials::new(USERNAME, PASSWORD, TERMINAL_ID)?;
/// # let client = satim::Client::builder(satim::Environment::Test, credentials).base_url(simulator.base_url()).build()?;
/// let client = satim::blocking::Client::new(client)?;
/// let registration = satim::Registration::new("1500".parse()?, "https://shop.dz/return".parse()?);
/// let order = client.register(&registration)?;
/// assert!(client.status(order.order_id())?.is_pending());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Client {
    client: crate::Client,
    background: Arc<Background>,
}

#[derive(Debug)]
struct Background(Option<Runtime>);

impl Drop for Background {
    /// A plain drop would panic inside another runtime.
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

/// Each call takes copies of its arguments to the background thread.
macro_rules! calls {
    ($(fn $name:ident($($argument:ident: $type:ty => $passed:expr),*) -> $output:ty;)+) => {$(
        #[doc = concat!("Waits for [`crate::Client::", stringify!($name), "`], and fails as it does.")]
        pub fn $name(&self, $($argument: $type),*) -> $output {
            let client = self.client.clone();
            $(let $argument = $argument.to_owned();)*
            self.wait(async move { client.$name($($passed),*).await })
        }
    )+};
}

impl Client {
    /// Wraps a client.
    ///
    /// # Errors
    ///
    /// Fails if the system cannot start the background thread.
    pub fn new(client: crate::Client) -> std::io::Result<Self> {
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .thread_name("satim")
            .enable_all()
            .build()?;
        Ok(Self {
            client,
            background: Arc::new(Background(Some(runtime))),
        })
    }

    /// The wrapped client, for what needs no waiting: its settings, its circuit, `check_amount`.
    pub fn as_async(&self) -> &crate::Client {
        &self.client
    }

    /// A copy that asks for another language.
    #[must_use]
    pub fn with_language(&self, language: Language) -> Self {
        Self {
            client: self.client.with_language(language),
            ..self.clone()
        }
    }

    /// Waits for [`crate::Client::confirm`], and fails as it does.
    pub fn confirm(&self, id: &OrderId, expected: impl Into<Expected>) -> Result<Order, Error> {
        let (client, id, expected) = (self.client.clone(), id.clone(), expected.into());
        self.wait(async move { client.confirm(&id, expected).await })
    }

    calls! {
        fn register(order: &Registration => &order) -> Result<RegisteredOrder, Error>;
        fn register_pre_auth(order: &Registration => &order) -> Result<RegisteredOrder, Error>;
        fn safe_register(order: &Registration => &order, reference: &str => &reference) -> Result<RegisteredOrder, Error>;
        fn safe_register_pre_auth(order: &Registration => &order, reference: &str => &reference) -> Result<RegisteredOrder, Error>;
        fn acknowledge(id: &OrderId => &id) -> Result<Order, Error>;
        fn status(id: &OrderId => &id) -> Result<Order, Error>;
        fn status_extended(id: &OrderId => &id) -> Result<Order, Error>;
        fn status_by_number(number: &OrderNumber => &number) -> Result<Order, Error>;
        fn status_many(ids: &[OrderId] => &ids, concurrency: usize => concurrency) -> Vec<Result<Order, Error>>;
        fn refund(id: &OrderId => &id, amount: Amount => amount, currency: Currency => currency) -> Result<Accepted, Error>;
        fn refund_expecting(id: &OrderId => &id, amount: Amount => amount, currency: Currency => currency, remaining: Balance => remaining) -> Result<Accepted, Error>;
        fn deposit(id: &OrderId => &id, amount: Option<Amount> => amount, currency: Currency => currency) -> Result<Accepted, Error>;
        fn reverse(id: &OrderId => &id) -> Result<Accepted, Error>;
        fn decline(id: &OrderId => &id, number: &OrderNumber => &number) -> Result<Accepted, Error>;
        fn check_capabilities() -> Result<Capabilities, Error>;
        fn warm_up() -> ();
    }

    /// Not `block_on`, which panics on a thread that already runs async code.
    fn wait<T: Send + 'static>(&self, call: impl Future<Output = T> + Send + 'static) -> T {
        let (sender, answer) = mpsc::channel();
        if let Some(runtime) = &self.background.0 {
            runtime.spawn(
                async move { sender.send(call.await) }
                    .in_current_span()
                    .with_current_subscriber(),
            );
        }
        answer
            .recv()
            .expect("the caller's transport or observer panicked")
    }
}
