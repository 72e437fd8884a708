//! A shop whose clock and worker move only when a test moves them.

use std::cell::Cell;
use std::time::Duration;

use jiff::Timestamp;
use satim::{Amount, Client, ClientBuilder, Credentials, Environment};
use satim_inbox::{Clock, Database, Outbox, Scope, Worker};
use satim_payments::{
    Capture, Error, NewOperation, NewPayment, Operation, Payment, PaymentId, Payments,
    PaymentsBuilder, Resolution,
};
use satim_simulator::{Endpoint, Fault, Login, Simulator, cards};
use testkit::TestDatabase;

use crate::rows::Rows;

pub(crate) const POLL_INTERVAL: Duration = minutes(5);
pub(crate) const LEASE: Duration = minutes(1);

pub(crate) const fn minutes(minutes: u64) -> Duration {
    Duration::from_secs(minutes * 60)
}

pub(crate) fn dinars(dinars: u64) -> Amount {
    Amount::from_dinars(dinars).unwrap()
}

pub(crate) fn opening_time() -> Timestamp {
    "2027-03-01T09:00:00Z".parse().unwrap()
}

/// A client whose circuit never opens, since that would follow the real clock.
pub(crate) fn client(gateway: &Simulator) -> ClientBuilder {
    client_of(gateway, &Login::default())
}

pub(crate) fn client_of(gateway: &Simulator, login: &Login) -> ClientBuilder {
    let credentials =
        Credentials::new(&login.username, &login.password, &login.terminal_id).unwrap();
    Client::builder(Environment::Test, credentials)
        .base_url(gateway.base_url())
        .circuit_breaker(u32::MAX, Duration::from_secs(30))
}

pub(crate) fn payments_of(client: ClientBuilder) -> PaymentsBuilder {
    Payments::builder(client.build().unwrap(), "https://pay.example.dz")
        .poll_interval(POLL_INTERVAL)
        .reads_per_second(0)
        .max_wait(Duration::ZERO)
}

pub(crate) async fn simulator() -> Simulator {
    Simulator::builder()
        .frozen_at(opening_time())
        .start()
        .await
        .unwrap()
}

pub(crate) fn scope() -> Scope {
    Scope::new("shop", satim_inbox::Environment::Test).unwrap()
}

pub(crate) async fn open_database(location: &str, clock: Clock) -> Database {
    Database::open(location, scope())
        .await
        .unwrap()
        .with_clock(clock)
}

pub(crate) struct Shop {
    pub gateway: Simulator,
    pub outbox: Outbox,
    pub payments: Payments,
    pub worker: Worker,
}

impl Shop {
    pub(crate) async fn open(database: &TestDatabase) -> Self {
        Self::reopen(database.url(), simulator().await).await
    }

    pub(crate) async fn reopen(location: &str, gateway: Simulator) -> Self {
        let database = open_database(location, Clock::manual(gateway.now())).await;
        Self::assemble(Outbox::new(database), client(&gateway), gateway).await
    }

    pub(crate) async fn assemble(
        outbox: Outbox,
        client: ClientBuilder,
        gateway: Simulator,
    ) -> Self {
        Self::built_by(payments_of(client), outbox, gateway).await
    }

    /// The same books, opened with other settings.
    pub(crate) async fn with(&self, builder: PaymentsBuilder) -> Self {
        Self::built_by(builder, self.outbox.clone(), self.gateway.clone()).await
    }

    pub(crate) async fn built_by(
        builder: PaymentsBuilder,
        outbox: Outbox,
        gateway: Simulator,
    ) -> Self {
        let payments = builder.open(outbox.clone()).await.unwrap();
        let worker = Worker::new(outbox.database().clone()).lease(LEASE).unwrap();
        let worker = payments.register_job(worker).unwrap();
        Self {
            gateway,
            outbox,
            payments,
            worker,
        }
    }

    pub(crate) async fn work(&self) {
        self.worker.run_due().await.unwrap();
    }

    /// Moves both clocks, and runs nothing.
    pub(crate) fn skip(&self, time: Duration) {
        self.gateway.advance(time);
        self.outbox.database().clock().advance(time);
    }

    /// Lets time pass as it does for a running service.
    pub(crate) async fn pass(&self, mut time: Duration) {
        while !time.is_zero() {
            let step = time.min(POLL_INTERVAL);
            self.skip(step);
            self.work().await;
            time -= step;
        }
    }

    /// A terminal that cannot close its pages, so that a customer can pay on an old one.
    pub(crate) fn leave_pages_open(&self) {
        self.gateway
            .fault_until_cleared(Endpoint::Decline, Fault::ErrorCode(5));
    }

    /// Puts the backup in the database's place, and starts again as after any restore.
    pub(crate) async fn restore(&self, backup: &Rows) -> Self {
        backup.put_back(self.outbox.database()).await;
        let restored = self.restart().await;
        restored.mark_restored().await;
        restored
    }

    pub(crate) async fn mark_restored(&self) {
        self.payments.after_restore().await.unwrap();
        self.outbox.database().after_restore().await.unwrap();
    }

    pub(crate) async fn restart(&self) -> Self {
        Self::assemble(
            self.outbox.clone(),
            client(&self.gateway),
            self.gateway.clone(),
        )
        .await
    }

    pub(crate) async fn back_up(&self) -> Rows {
        Rows::of(self.outbox.database()).await
    }

    /// Runs a call that waits for the payment's job, and the job beside it.
    pub(crate) async fn attend<T>(&self, call: impl Future<Output = T>) -> T {
        let answered = Cell::new(false);
        let calling = async {
            let answer = call.await;
            answered.set(true);
            answer
        };
        let working = async {
            while !answered.get() {
                tokio::task::yield_now().await;
                self.work().await;
            }
            self.work().await;
        };
        tokio::join!(calling, working).0
    }

    /// A payment of 1000 dinars.
    pub(crate) async fn create(&self, reference: &str, capture: Capture) -> PaymentId {
        let mut new = NewPayment::new(reference, dinars(1000));
        new.capture = capture;
        self.payments.create(new).await.unwrap().payment.id
    }

    /// Clicks "pay", and gives the gateway's order id.
    pub(crate) async fn click(&self, id: &PaymentId) -> Result<String, Error> {
        let page = self.attend(self.payments.start_attempt(id)).await?;
        Ok(page.order_id.to_string())
    }

    pub(crate) async fn at_the_gateway(&self, capture: Capture) -> (PaymentId, String) {
        let id = self
            .create(&format!("cart-{}", self.gateway.orders().len()), capture)
            .await;
        // A first attempt needs no read, and so no worker.
        let page = self.payments.start_attempt(&id).await.unwrap();
        (id, page.order_id.to_string())
    }

    /// A payment that the customer has paid, or authorized, and that we have seen.
    pub(crate) async fn settled(&self, capture: Capture) -> (PaymentId, String) {
        let (id, order) = self.at_the_gateway(capture).await;
        self.gateway.pay(&order, cards::ACCEPTED).unwrap();
        self.sync(&id).await;
        (id, order)
    }

    pub(crate) async fn get(&self, id: &PaymentId) -> Payment {
        self.payments.get(id).await.unwrap()
    }

    pub(crate) async fn sync(&self, id: &PaymentId) -> Payment {
        self.payments.sync(id).await.unwrap();
        self.work().await;
        self.get(id).await
    }

    /// Asks for a refund, lets the job run, and gives the operation as it then stands.
    pub(crate) async fn refund(
        &self,
        id: &PaymentId,
        key: &str,
        amount: Option<u64>,
    ) -> Result<Operation, Error> {
        let request = NewOperation::new(key).amount(amount.map(dinars));
        self.payments.refund(id, request.clone()).await?;
        self.work().await;
        self.payments.refund(id, request).await
    }

    /// Closes the oldest open review.
    pub(crate) async fn close(
        &self,
        id: &PaymentId,
        resolution: Resolution,
    ) -> Result<Payment, Error> {
        let review = self
            .get(id)
            .await
            .review()
            .expect("an open review")
            .id
            .clone();
        self.attend(
            self.payments
                .close_review(&review, resolution, "accounts", Some("checked")),
        )
        .await?;
        Ok(self.get(id).await)
    }

    /// The payment's events, without their common prefix.
    pub(crate) async fn events(&self, id: &PaymentId) -> Vec<String> {
        let histories = self.outbox.timeline(id.as_str()).await.unwrap();
        histories
            .iter()
            .map(|history| history.event.event_type().replace("payment.", ""))
            .collect()
    }

    /// The ids of the payment's events of one type.
    pub(crate) async fn event_ids(&self, id: &PaymentId, kind: &str) -> Vec<String> {
        let histories = self.outbox.timeline(id.as_str()).await.unwrap();
        let events = histories.iter().map(|history| &history.event);
        let wanted = events.filter(|event| event.event_type() == format!("payment.{kind}"));
        wanted.map(|event| event.id().into()).collect()
    }

    pub(crate) async fn statuses(&self, id: &PaymentId) -> Vec<&'static str> {
        let operations = self.get(id).await.operations;
        operations.iter().map(|it| it.status.as_str()).collect()
    }

    pub(crate) async fn review(&self, id: &PaymentId) -> Option<&'static str> {
        self.get(id)
            .await
            .review()
            .map(|review| review.reason.as_str())
    }

    /// Fails unless our totals are the ledger's, and gives the status.
    pub(crate) async fn agreed_status(&self, id: &PaymentId, order: &str) -> &'static str {
        let (payment, ledger) = (self.get(id).await, self.gateway.order(order).unwrap());
        let totals = (
            payment.amount_captured.centimes(),
            payment.amount_refunded.centimes(),
        );
        assert_eq!(totals, (ledger.captured, ledger.refunded));
        payment.status.as_str()
    }

    pub(crate) fn calls(&self, order: &str, endpoint: Endpoint) -> usize {
        self.gateway.order(order).unwrap().calls_to(endpoint).len()
    }
}
