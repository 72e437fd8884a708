//! The things that happen in a run, each drawn from the seed.

use std::collections::HashMap;
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use satim_inbox::{Claim, Clock, Database, Environment, Scope};
use satim_payments::{Capture, Payment, PaymentId};
use satim_simulator::{Access, Endpoint, Simulator, cards};
use testkit::TestDatabase;

use super::mishaps::Frozen;
use super::scenes::{Act, scenes};
use super::wire::Wire;
use crate::shop::{LEASE, Shop, minutes, opening_time};

pub(super) struct Story {
    pub shop: Shop,
    pub payments: Vec<PaymentId>,
    /// What people did in SATIM's console: the order, the call that it equals, and the amount.
    pub console: Vec<(String, Endpoint, Option<u64>)>,
    pub log: Vec<String>,
    /// The endings and rare turns that it came to, to show what the seeds cover.
    pub reached: Vec<String>,
    pub dice: Xoshiro256PlusPlus,
    pub wire: Wire,
    /// The orders whose forms were handed out, with their payments.
    pub forms: Vec<(PaymentId, String)>,
    pub frozen: Option<Frozen>,
    pub claims: HashMap<String, usize>,
}

impl Story {
    pub(super) async fn begin(seed: u64, database: &TestDatabase) -> Self {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let gateway = Simulator::builder()
            .seed(seed)
            .frozen_at(opening_time())
            .without_socket();
        if dice.random_ratio(1, 5) {
            gateway.switch(|switches| switches.undocumented_endpoints = Access::Denied);
        }
        let scope = Scope::new(&format!("seed-{seed}"), Environment::Test).unwrap();
        let database = Database::open(database.url(), scope).await.unwrap();
        let wire = Wire::to(&gateway);
        let shop = wire
            .serve(database.with_clock(Clock::manual(opening_time())))
            .await;
        let mut payments = Vec::new();
        let count = if dice.random_ratio(1, 4) { 2 } else { 1 };
        for number in 0..count {
            let capture = if dice.random_ratio(1, 3) {
                Capture::Manual
            } else {
                Capture::Automatic
            };
            payments.push(shop.create(&format!("cart-{number}"), capture).await);
        }
        let (console, log, forms) = (Vec::new(), Vec::new(), Vec::new());
        Self {
            shop,
            payments,
            console,
            log,
            reached: Vec::new(),
            dice,
            wire,
            forms,
            frozen: None,
            claims: HashMap::new(),
        }
    }

    pub(super) async fn unfold(&mut self) {
        for _ in 0..self.dice.random_range(15..45) {
            let id = self.pick(&self.payments.clone());
            let payment = self.shop.get(&id).await;
            let forms: Vec<_> = self
                .forms
                .iter()
                .filter(|(owner, _)| *owner == id)
                .collect();
            let Some((_, order)) = forms.choose(&mut self.dice).map(|form| (*form).clone()) else {
                self.act(Act::Click, &payment, "").await;
                continue;
            };
            let scene = self.pick(scenes(&payment));
            for act in scene {
                self.act(*act, &payment, &order).await;
            }
            if self.dice.random_ratio(2, 3) {
                self.work().await;
            }
        }
    }

    async fn act(&mut self, act: Act, payment: &Payment, order: &str) {
        let id = &payment.id;
        let line = match act {
            Act::Click => self.click(id).await,
            Act::Customer => self.customer(order),
            Act::Refusal => self.card(order, cards::WRONG_CVV),
            Act::PayEveryPage => self.pay_every_page(id),
            Act::Callbacks => self.callbacks(id, order).await,
            Act::Operate => self.operate(payment).await,
            Act::Cancel => self.cancel(id).await,
            Act::Console => self.in_the_console(order),
            Act::Person => self.person(id).await,
            Act::ReadFault => self.read_fault(order),
            Act::OperationFault => self.operation_fault(payment),
            Act::Freeze => self.freeze().await,
            Act::Thaw => self.thaw().await,
            Act::Restart => self.restart().await,
            Act::Wait => self.wait().await,
        };
        self.log.push(format!(
            "{} {}: {line}",
            self.shop.gateway.now(),
            payment.reference
        ));
    }

    pub(super) async fn calm_down(&mut self) {
        self.shop.gateway.clear_faults();
        self.wire.refuse_connections(0);
        for (_, order) in &self.forms {
            self.shop.gateway.clear_misreports(order).unwrap();
        }
        self.thaw().await;
        // No hint is given: the timers alone must bring the books up to date.
        for wait in [5, 20, 20, 60, 24 * 60, 24 * 60] {
            self.shop.skip(minutes(wait));
            self.work().await;
        }
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.dice).unwrap().clone()
    }

    pub(super) fn count(&mut self, claim: &Claim) -> (String, usize) {
        let payment = claim.job().key().unwrap().to_owned();
        let claims = self.claims.entry(payment.clone()).or_default();
        *claims += 1;
        (payment, *claims)
    }

    pub(super) async fn work(&mut self) {
        loop {
            let claims = self.shop.worker.claim().await.unwrap();
            if claims.is_empty() {
                return;
            }
            for claim in claims {
                self.count(&claim);
                claim.run().await.unwrap();
            }
        }
    }

    /// Before a call that waits for a job: nothing else is due, and no dead worker holds a lease.
    pub(super) async fn clear_the_way(&mut self) {
        self.shop.skip(LEASE + Duration::from_secs(1));
        self.work().await;
    }

    pub(super) async fn wait(&mut self) -> String {
        let time = Duration::from_secs(self.pick(&[5, 30, 61, 61, 300, 300, 960, 1500]));
        self.shop.skip(time);
        self.work().await;
        format!("{time:?} pass")
    }
}
