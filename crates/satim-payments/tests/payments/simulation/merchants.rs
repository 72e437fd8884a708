//! The merchants of a story, and the instances that serve them with one worker (M7).

use std::collections::HashMap;
use std::sync::Arc;

use satim_billing::Billing;
use satim_inbox::{Database, Outbox, Worker};
use satim_payments::Payments;
use satim_simulator::{Login, Order};

use super::story::Story;
use super::wire::Wire;
use crate::shop::{LEASE, Shop, client_of, payments_of};

/// The first is the app that the database was opened for.
pub(super) const APPS: [&str; 3] = ["shop", "bakery", "florist"];

/// What a merchant's settings say at one moment.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Settings {
    pub app: &'static str,
    pub login: Login,
    pub former: Vec<Login>,
    pub is_suspended: bool,
}

impl Settings {
    pub(super) fn of(app: &'static str) -> Self {
        Self {
            app,
            login: numbered_login(app, 1),
            former: Vec::new(),
            is_suspended: false,
        }
    }

    pub(super) fn replace_login(&mut self) {
        let next = numbered_login(self.app, self.former.len() + 2);
        self.former.push(std::mem::replace(&mut self.login, next));
    }

    async fn open(&self, wire: &Wire, database: &Database) -> Merchant {
        let client = |login| client_of(wire.gateway(), login).transport(wire.clone());
        let mut builder = payments_of(client(&self.login)).suspended(self.is_suspended);
        for former in &self.former {
            builder = builder.former_account(client(former).build().unwrap());
        }
        // No outbox is ever told of an endpoint, so each has the oldest view there can be (M5).
        let outbox = Outbox::new(database.for_app(self.app).unwrap());
        let payments = builder.open(outbox.clone()).await.unwrap();
        Merchant {
            billing: Billing::open(payments.clone()).await.unwrap(),
            payments,
            outbox,
            settings: self.clone(),
        }
    }
}

fn numbered_login(app: &str, number: usize) -> Login {
    Login::new(&format!("{app}-{number}"), "first", &format!("E{number}"))
}

pub(super) fn app_of_login(username: &str) -> &str {
    username.split_once('-').unwrap().0
}

/// A merchant as one instance opened it.
pub(super) struct Merchant {
    pub settings: Settings,
    pub outbox: Outbox,
    pub payments: Payments,
    pub billing: Billing,
}

/// Starts an instance. Its shop is the first merchant's, with the worker of them all.
pub(super) async fn start(
    wire: &Wire,
    database: &Database,
    view: &[Settings],
) -> (Shop, Vec<Merchant>) {
    let (mut merchants, mut workers) = (Vec::new(), HashMap::new());
    for settings in view {
        let merchant = settings.open(wire, database).await;
        let worker = Worker::new(merchant.outbox.database().clone());
        workers.insert(
            settings.app,
            merchant.payments.register_job(worker).unwrap(),
        );
        merchants.push(merchant);
    }
    let worker = match view {
        [alone] => workers.remove(alone.app).unwrap(),
        _ => {
            let shared = workers.into_iter().map(|(app, it)| (app, Arc::new(it)));
            let workers: HashMap<_, _> = shared.collect();
            Worker::new(database.clone())
                .serve_apps(move |app| std::future::ready(Ok(workers.get(&*app).cloned())))
        }
    };
    let shop = Shop {
        gateway: wire.gateway().clone(),
        outbox: merchants[0].outbox.clone(),
        payments: merchants[0].payments.clone(),
        worker: worker.lease(LEASE).unwrap(),
    };
    (shop, merchants)
}

impl Story {
    /// Makes `shop` this merchant's.
    pub(super) fn turn_to(&mut self, merchant: usize) {
        self.turn = merchant;
        self.shop.outbox = self.merchants[merchant].outbox.clone();
        self.shop.payments = self.merchants[merchant].payments.clone();
    }

    /// The settings that the serving instance has for the merchant whose turn it is.
    pub(super) fn view(&self) -> &Settings {
        &self.merchants[self.turn].settings
    }

    pub(super) fn billing(&self) -> Billing {
        self.merchants[self.turn].billing.clone()
    }

    pub(super) fn whole_view(&self) -> Vec<Settings> {
        let merchants = self.merchants.iter();
        merchants.map(|it| it.settings.clone()).collect()
    }

    /// Another instance takes over.
    pub(super) async fn serve(&mut self, database: Database, view: Vec<Settings>) {
        (self.shop, self.merchants) = start(&self.wire, &database, &view).await;
        self.turn_to(self.turn);
    }

    pub(super) async fn serve_as_set(&mut self) {
        self.serve(self.database.clone(), self.settings.clone())
            .await;
    }

    /// What SATIM's console lists for the merchant whose turn it is, under all its logins.
    pub(super) fn own_orders(&self) -> Vec<Order> {
        let mut orders = self.shop.gateway.orders();
        orders.retain(|order| app_of_login(&order.login) == self.view().app);
        orders
    }
}
