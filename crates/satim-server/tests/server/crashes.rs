//! Instances that die or freeze under load.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use futures_util::future::join_all;
use nix::sys::signal::Signal;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use reqwest::{Method, RequestBuilder};
use satim_simulator::{Endpoint, Fault, Target, cards};
use serde_json::{Value, json};
use testkit::{Received, Receiver, TestDatabase, eventually, eventually_some, on_both_engines};

use crate::harness::inbox::{order_paid, sender_id, source, source_reading, webhook_to};
use crate::harness::{Folder, Inbox, NO_TIMER, Reply, SHORT_LEASE, Server, Shop, text};

const KILLS: usize = 6;
const CLIENTS: usize = 8;

/// The instance of the moment, while one after another is killed.
struct Storm {
    server: RefCell<Rc<Server>>,
    answers: Cell<u32>,
    is_over: Cell<bool>,
}

impl Storm {
    fn new(server: Server) -> Self {
        Self {
            server: RefCell::new(server.into()),
            answers: 0.into(),
            is_over: false.into(),
        }
    }

    fn server(&self) -> Rc<Server> {
        self.server.borrow().clone()
    }

    /// Kills each instance a random while after it has given a random number of answers.
    async fn rage(&self, folder: &Folder) {
        let seed =
            std::env::var("SATIM_TEST_SEED").map_or(1, |seed| seed.parse().expect("a number"));
        println!("SATIM_TEST_SEED={seed}");
        let mut random = StdRng::seed_from_u64(seed);
        for _ in 0..KILLS {
            let enough = self.answers.get() + random.random_range(1..30);
            eventually("answers between two kills", || async {
                self.answers.get() >= enough
            })
            .await;
            tokio::time::sleep(Duration::from_micros(random.random_range(0..30_000))).await;
            self.server().kill().await;
            self.server.replace(folder.serve().await.into());
        }
        self.is_over.set(true);
    }

    /// One try. None unless it was answered with a 2xx.
    async fn try_once(&self, request: impl Fn(&Server) -> RequestBuilder) -> Option<Reply> {
        let server = self.server();
        let Ok(reply) = Reply::try_to(request(&server)).await else {
            eventually("the next instance", || async {
                !Rc::ptr_eq(&server, &self.server())
            })
            .await;
            return None;
        };
        self.answers.update(|answers| answers + 1);
        assert!(
            reply.status < 300 || reply.status == 503,
            "{}",
            reply.text()
        );
        (reply.status < 300).then_some(reply)
    }

    async fn insist(&self, path: &str, body: Value) -> Value {
        let post = |server: &Server| {
            server
                .api(Method::POST, path)
                .header("idempotency-key", "key")
                .json(&body)
        };
        let reply = eventually_some(path, || self.try_once(post)).await;
        reply.json(reply.status)
    }
}

/// The deliveries by `name`. All those of one name must have one id and one body.
fn each_under_one_id(webhook: &Receiver, name: impl Fn(&Value) -> String) -> BTreeSet<String> {
    let mut first = BTreeMap::<_, Received>::new();
    for request in webhook.received() {
        let first = first
            .entry(name(&request.json()))
            .or_insert(request.clone());
        assert_eq!(
            (first.header("webhook-id"), &first.body),
            (request.header("webhook-id"), &request.body)
        );
    }
    first.into_keys().collect()
}

on_both_engines!(
    /// The second source's events are published by the transaction that completes a job.
    async fn j1_every_event_answered_2xx_is_delivered_under_one_id_through_kills(
        database: &TestDatabase,
    ) {
        let api = Receiver::start().await;
        api.answer_with(200, &[], "{}");
        let settings = [
            SHORT_LEASE,
            &source("monedo"),
            &source_reading("reread", &api),
        ]
        .concat();
        let Inbox {
            server,
            webhook,
            folder,
        } = Inbox::open_in(Folder::new(database), &settings).await;
        let (storm, accepted) = (Storm::new(server), RefCell::new(BTreeSet::new()));
        let client = async |client: usize| {
            for number in (0..).take_while(|_| !storm.is_over.get()) {
                let (id, source) = (
                    format!("evt_{client}_{number}"),
                    ["monedo", "reread"][number % 2],
                );
                // Half the clients send again what got no answer; a retry of the rest would hide a loss.
                for _ in 0..=client % 2 {
                    if storm
                        .try_once(|server| server.hook(source, &order_paid(&id)))
                        .await
                        .is_some()
                    {
                        accepted.borrow_mut().insert(id);
                        break;
                    }
                }
            }
        };
        tokio::join!(storm.rage(&folder), join_all((0..CLIENTS).map(client)));

        let server = storm.server();
        eventually("every resource is read", || async {
            server
                .jobs("kind=reread:")
                .await
                .iter()
                .all(|job| job["state"] == "done")
        })
        .await;
        let events = server.events().await;
        server.until_delivered(events.len()).await;
        let delivered = each_under_one_id(&webhook, sender_id);
        assert_eq!(delivered.len(), events.len());
        assert_eq!(
            accepted.take().difference(&delivered).collect::<Vec<_>>(),
            [""; 0]
        );
    }

    async fn p5_every_payment_is_paid_once_and_refunded_at_most_once_through_kills(
        database: &TestDatabase,
    ) {
        let settings = [SHORT_LEASE, "gateway.timeout = '3s'"].concat();
        let Shop {
            server,
            gateway,
            webhook,
            folder,
        } = Shop::open_with(database, &settings).await;
        let (storm, sales) = (Storm::new(server), RefCell::new(Vec::new()));
        let client = async |client: usize| {
            for number in (0..).take_while(|_| !storm.is_over.get()) {
                let sale = json!({ "reference": format!("{client}-{number}"), "amount": "1500" });
                let path = format!(
                    "/v1/payments/{}",
                    text(&storm.insist("/v1/payments", sale).await, "id")
                );
                let order = text(
                    &storm.insist(&format!("{path}/attempts"), json!({})).await,
                    "order_id",
                )
                .to_owned();
                gateway.pay(&order, cards::ACCEPTED).unwrap();
                if storm.insist(&format!("{path}/sync"), json!({})).await["status"] == "paid" {
                    storm
                        .insist(&format!("{path}/refunds"), json!({ "amount": "300" }))
                        .await;
                }
                sales.borrow_mut().push((path, order));
            }
        };
        tokio::join!(storm.rage(&folder), join_all((0..CLIENTS).map(client)));

        let shop = Shop {
            server: Rc::into_inner(storm.server.into_inner()).unwrap(),
            gateway,
            webhook,
            folder,
        };
        for (path, order) in sales.take() {
            let id = path.trim_start_matches("/v1/payments/");
            let is_settled = |payment: &Value| match payment["operations"][0]["status"].as_str() {
                None => payment["status"] == "paid",
                Some("unknown") => {
                    payment["review"].is_object() && shop.order(&order).refunded == 0
                }
                Some(status) => status == "succeeded" && shop.order(&order).refunded == 30_000,
            };
            shop.until(id, "a truthful end", is_settled).await;
            shop.assert_books(id, &order, 1500, shop.order(&order).refunded / 100)
                .await;
            assert!(shop.calls(&order, Endpoint::Refund) <= 1);
            shop.delivered(id, "payment.paid").await;
        }
        let events = shop.server.events().await;
        shop.server.until_delivered(events.len()).await;
        let facts = each_under_one_id(&shop.webhook, |event| {
            format!("{} {}", event["data"]["id"], event["type"])
        });
        assert_eq!(facts.len(), events.len());
    }
);

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn three_instances_share_the_work() {
    let (database, webhook) = (TestDatabase::postgres().await, Receiver::start().await);
    let folder = Folder::new(&database)
        .with(&source("monedo"))
        .with(&(webhook_to(&webhook) + "concurrency = 1"));
    let servers = join_all((0..3).map(|_| folder.serve())).await;
    webhook.delay(Duration::from_millis(200));

    let offered = Cell::new(0);
    eventually(
        "each instance has delivered some of the first one's events",
        || async {
            assert_eq!(
                servers[0]
                    .offer(&format!("evt_{}", offered.replace(offered.get() + 1)))
                    .await,
                204
            );
            servers
                .iter()
                .all(|server| server.process.output().contains("webhook:shop"))
        },
    )
    .await;
    webhook.delay(Duration::ZERO);
    servers[2].until_delivered(offered.get()).await;
    assert_eq!(webhook.received().len(), offered.get());
}

/// The frozen instance wakes up holding a balance which says that the refund is still to be sent.
#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn j3_an_instance_frozen_past_its_lease_changes_nothing_when_it_resumes() {
    let database = TestDatabase::postgres().await;
    let mut shop = Shop::open_with(
        &database,
        &[NO_TIMER, SHORT_LEASE, "gateway.timeout = '2m'"].concat(),
    )
    .await;
    let (id, order) = shop.paid_and_synced("order-1").await;
    shop.gateway.fault(Target::Any, Fault::HoldAfter);
    tokio::spawn(
        shop.operation(&id, "refunds", "key", json!({ "amount": "300" }))
            .send(),
    );
    shop.until_held(&order).await;
    shop.server.process.signal(Signal::SIGSTOP);

    shop.folder.set("jobs.lease = '30s'");
    let (second, _third) = tokio::join!(shop.folder.serve(), shop.folder.serve());
    let frozen = std::mem::replace(&mut shop.server, second);
    shop.until_operation(&id, "succeeded").await;
    shop.assert_books(&id, &order, 1500, 300).await;
    shop.server.until_delivered(2).await;
    let timeline = format!("/v1/payments/{id}/timeline");
    let state = async || {
        (
            shop.payment(&id).await,
            shop.server.get(&timeline).await.json(200),
            shop.server.events().await,
        )
    };
    let before = state().await;

    shop.gateway.release();
    frozen.process.signal(Signal::SIGCONT);
    frozen.process.line_with("lease_lost").await;
    assert!(frozen.process.end(Signal::SIGTERM).await.success());
    assert_eq!(state().await, before);
    assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
}
