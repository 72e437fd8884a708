//! A merchant whose clock and worker move only when a test moves them.

use std::cell::Cell;
use std::time::Duration;

use satim::{Amount, Client, Credentials, Environment};
use satim_billing::{Bill, Billing, Error, NewBill};
use satim_inbox::{Clock, Database, Outbox, Scope, Worker};
use satim_payments::{Payment, PaymentId, Payments, PaymentsBuilder};
use satim_simulator::{Endpoint, Fault, Login, Simulator, cards};
use testkit::TestDatabase;

const POLL_INTERVAL: Duration = minutes(5);

pub(crate) const fn minutes(minutes: u64) -> Duration {
    Duration::from_secs(minutes * 60)
}

pub(crate) fn dinars(dinars: u64) -> Amount {
    Amount::from_dinars(dinars).unwrap()
}

pub(crate) fn code<T: std::fmt::Debug>(result: Result<T, Error>) -> &'static str {
    result.unwrap_err().code()
}

pub(crate) struct School {
    pub gateway: Simulator,
    pub database: Database,
    pub payments: Payments,
    pub billing: Billing,
    pub worker: Worker,
}

pub(crate) fn payments_of(gateway: &Simulator) -> PaymentsBuilder {
    let login = Login::default();
    let credentials =
        Credentials::new(&login.username, &login.password, &login.terminal_id).unwrap();
    let client = Client::builder(Environment::Test, credentials).base_url(gateway.base_url());
    Payments::builder(client.build().unwrap(), "https://pay.example.dz")
        .poll_interval(POLL_INTERVAL)
        .reads_per_second(0)
        .max_wait(Duration::ZERO)
}

impl School {
    /// At nine in the morning of 1 March 2027.
    pub(crate) async fn open(database: &TestDatabase) -> Self {
        let gateway = Simulator::builder().frozen_at("2027-03-01T08:00:00Z".parse().unwrap());
        let gateway = gateway.start().await.unwrap();
        let scope = Scope::new("school", satim_inbox::Environment::Test).unwrap();
        let database = Database::open(database.url(), scope).await.unwrap();
        Self::on(database.with_clock(Clock::manual(gateway.now())), gateway).await
    }

    pub(crate) async fn on(database: Database, gateway: Simulator) -> Self {
        let payments = payments_of(&gateway)
            .open(Outbox::new(database.clone()))
            .await
            .unwrap();
        Self {
            billing: Billing::open(payments.clone()).await.unwrap(),
            worker: payments
                .register_job(Worker::new(database.clone()))
                .unwrap(),
            gateway,
            database,
            payments,
        }
    }

    pub(crate) async fn work(&self) {
        self.worker.run_due().await.unwrap();
    }

    /// Moves both clocks, and runs nothing.
    pub(crate) fn skip(&self, time: Duration) {
        self.gateway.advance(time);
        self.database.clock().advance(time);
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

    /// Runs a call that waits for a job, and the worker beside it.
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

    /// A terminal that cannot close its pages, so that a customer can pay on an old one.
    pub(crate) fn leave_pages_open(&self) {
        self.gateway
            .fault_until_cleared(Endpoint::Decline, Fault::ErrorCode(5));
    }

    /// Clicks "pay", and gives the gateway's order id.
    pub(crate) async fn click(&self, id: &PaymentId) -> String {
        let page = self.attend(self.payments.start_attempt(id)).await.unwrap();
        page.order_id.to_string()
    }

    /// Pays on that card page, and gives the payment once it has been read.
    pub(crate) async fn pay_on(&self, id: &PaymentId, order: &str) -> Payment {
        self.gateway.pay(order, cards::ACCEPTED).unwrap();
        self.attend(self.payments.sync(id)).await.unwrap();
        self.payments.get(id).await.unwrap()
    }

    pub(crate) async fn pay(&self, id: &PaymentId) -> Payment {
        self.pay_on(id, &self.click(id).await).await
    }

    /// A bill of 1000 dinars.
    pub(crate) async fn bill(&self, reference: &str) -> Bill {
        let mut new = NewBill::new(reference, dinars(1000));
        new.customer.email = Some(format!("{reference}@example.dz"));
        self.billing.create_bill(new).await.unwrap().bill
    }
}
