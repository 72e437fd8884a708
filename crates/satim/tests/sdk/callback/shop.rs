//! A shop with its own records, and the simulator as its gateway.

use std::collections::{HashMap, HashSet};
use std::future::ready;
use std::sync::{Arc, Mutex};

use satim::callback::{BoxError, Callback, Handler, HandlerBuilder, ProcessedOrders, Verifier};
use satim::{Amount, Client, Credentials, Environment, Expected, OrderId, Registration};
use satim_simulator::{
    CALLBACK_SECRET, CallbackMode, Endpoint, PASSWORD, Simulator, TERMINAL_ID, USERNAME, cards,
};

pub(super) struct Shop {
    pub(super) gateway: Simulator,
    pub(super) client: Client,
    records: Arc<Mutex<HashMap<OrderId, Expected>>>,
}

pub(super) fn price() -> Amount {
    Amount::from_dinars(1500).unwrap()
}

pub(super) fn signed() -> Verifier {
    Verifier::hmac([CALLBACK_SECRET]).unwrap()
}

impl Shop {
    /// The gateway signs and records its callbacks; the test delivers them.
    pub(super) async fn open() -> Self {
        let gateway = Simulator::start().await.unwrap();
        gateway.switch(|switches| {
            switches.callbacks = CallbackMode::Drop;
            switches.callback_url = "http://127.0.0.1/callback".parse().ok();
        });
        let credentials = Credentials::new(USERNAME, PASSWORD, TERMINAL_ID).unwrap();
        let client = Client::builder(Environment::Test, credentials).base_url(gateway.base_url());
        Self {
            client: client.max_retries(0).build().unwrap(),
            gateway,
            records: Arc::default(),
        }
    }

    /// With no option set.
    pub(super) fn bare_builder(&self) -> HandlerBuilder {
        let records = Arc::clone(&self.records);
        Handler::builder(self.client.clone(), move |id| {
            ready(Ok(records.lock().unwrap().get(&id).cloned()))
        })
    }

    pub(super) fn builder(&self) -> HandlerBuilder {
        self.bare_builder().verifier(signed())
    }

    pub(super) fn handler(&self) -> Handler {
        self.builder().build().unwrap()
    }

    pub(super) fn registration() -> Registration {
        Registration::new(price(), "https://shop.example/return".parse().unwrap())
    }

    pub(super) fn record(&self, id: &OrderId, expected: impl Into<Expected>) {
        self.records
            .lock()
            .unwrap()
            .insert(id.clone(), expected.into());
    }

    pub(super) fn forget(&self, id: &OrderId) {
        self.records.lock().unwrap().remove(id);
    }

    pub(super) async fn order(&self) -> OrderId {
        let registered = self.client.register(&Self::registration()).await.unwrap();
        self.record(registered.order_id(), price());
        registered.order_id().clone()
    }

    pub(super) async fn paid(&self) -> (OrderId, Callback) {
        let id = self.order().await;
        let callback = self.pay(&id, cards::ACCEPTED);
        (id, callback)
    }

    pub(super) fn pay(&self, id: &OrderId, card: &str) -> Callback {
        self.gateway.pay(id.as_str(), card).unwrap();
        self.last_callback()
    }

    pub(super) fn last_callback(&self) -> Callback {
        Callback::from_query(&self.gateway.callbacks().pop().unwrap().query).unwrap()
    }

    /// The calls about an order since its registration.
    pub(super) fn reads(&self, id: &OrderId) -> Vec<Endpoint> {
        let calls = self.gateway.order(id.as_str()).unwrap().calls;
        calls[1..].iter().map(|call| call.endpoint).collect()
    }
}

/// A store that a test can look into, share between handlers and break.
#[derive(Clone, Default)]
pub(super) struct Marks(Arc<Mutex<MarksState>>);

#[derive(Default)]
struct MarksState {
    ids: HashSet<OrderId>,
    broken_method: Option<&'static str>,
}

impl Marks {
    pub(super) fn has(&self, id: &OrderId) -> bool {
        self.0.lock().unwrap().ids.contains(id)
    }

    pub(super) fn break_once(&self, method: &'static str) {
        self.0.lock().unwrap().broken_method = Some(method);
    }

    fn enter(&self, method: &str) -> Result<(), BoxError> {
        let broken = self
            .0
            .lock()
            .unwrap()
            .broken_method
            .take_if(|broken| *broken == method);
        broken.map_or(Ok(()), |method| Err(format!("{method} is broken").into()))
    }
}

impl ProcessedOrders for Marks {
    async fn contains(&self, id: &OrderId) -> Result<bool, BoxError> {
        self.enter("contains")?;
        Ok(self.has(id))
    }

    async fn mark(&self, id: &OrderId) -> Result<bool, BoxError> {
        self.enter("mark")?;
        Ok(self.0.lock().unwrap().ids.insert(id.clone()))
    }
}
