use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use testkit::{eventually, eventually_some};

use crate::harness::{Folder, Reply, Server};

/// The instance of the moment, while one after another is killed.
pub(super) struct Storm {
    server: RefCell<Rc<Server>>,
    answers: Cell<u32>,
    is_over: Cell<bool>,
}

impl Storm {
    pub(super) fn new(server: Server) -> Self {
        Self {
            server: RefCell::new(server.into()),
            answers: 0.into(),
            is_over: false.into(),
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.is_over.get()
    }

    pub(super) fn survivor(self) -> Server {
        Rc::into_inner(self.server.into_inner()).expect("no client left")
    }

    fn server(&self) -> Rc<Server> {
        self.server.borrow().clone()
    }

    /// Kills each instance a random while after it has given a random number of answers.
    pub(super) async fn rage(&self, folder: &Folder, kills: usize) {
        let seed =
            std::env::var("SATIM_TEST_SEED").map_or(1, |seed| seed.parse().expect("a number"));
        println!("SATIM_TEST_SEED={seed}");
        let mut random = StdRng::seed_from_u64(seed);
        for _ in 0..kills {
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
    pub(super) async fn try_once(
        &self,
        request: impl Fn(&Server) -> RequestBuilder,
    ) -> Option<Reply> {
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

    /// Posts to the API until it gets a 2xx.
    pub(super) async fn insist(&self, path: &str, body: Value) -> Value {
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
