//! `RedisStore` against a real server.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use satim::OrderId;
use satim::callback::{ProcessedOrders, RedisStore};
use tempfile::TempDir;
use testkit::eventually_some;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::concurrency::assert_one_instance_wins;
use super::shop::Shop;

const PASSWORD: &str = "not-for-logs";
const PREFIX: &str = "shop:paid:";

/// A private server on loopback, which writes each change to disk before it answers.
struct Redis {
    directory: TempDir,
    port: u16,
    process: Option<Child>,
}

impl Redis {
    fn launch() -> Self {
        let free = TcpListener::bind("127.0.0.1:0").and_then(|socket| socket.local_addr());
        let mut redis = Self {
            directory: TempDir::new().unwrap(),
            port: free.unwrap().port(),
            process: None,
        };
        redis.start();
        redis
    }

    fn start(&mut self) {
        let process = Command::new("redis-server")
            .args(["--bind", "127.0.0.1", "--port", &self.port.to_string()])
            .args([
                "--requirepass",
                PASSWORD,
                "--appendonly",
                "yes",
                "--appendfsync",
                "always",
            ])
            .current_dir(&self.directory)
            .stdout(Stdio::null())
            .spawn();
        self.process = Some(process.expect("redis-server on the PATH"));
    }

    fn crash(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.kill().and_then(|()| process.wait());
        }
    }

    async fn store(&self, prefix: &str) -> RedisStore {
        eventually_some("Redis answers", async || {
            let store = RedisStore::connect(&url(self.port, PASSWORD), prefix)
                .await
                .ok()?;
            store.contains(&id("ready")).await.ok().map(|_| store)
        })
        .await
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        self.crash();
    }
}

fn url(port: u16, password: &str) -> String {
    format!("redis://:{password}@127.0.0.1:{port}")
}

/// Gives the port of a relay to Redis. Once `lose_reply` is set, it cuts the connection in place of
/// the next reply, and clears the flag.
async fn relay(redis_port: u16, lose_reply: Arc<AtomicBool>) -> u16 {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            let mut redis = TcpStream::connect(("127.0.0.1", redis_port)).await.unwrap();
            let (mut requests, mut to_client) = client.split();
            let (mut replies, mut to_redis) = redis.split();
            let answer = async {
                let mut reply = [0; 1024];
                while let Ok(length @ 1..) = replies.read(&mut reply).await
                    && !lose_reply.swap(false, Ordering::SeqCst)
                {
                    to_client.write_all(&reply[..length]).await.unwrap();
                }
            };
            tokio::select! {
                _ = tokio::io::copy(&mut requests, &mut to_redis) => {}
                () = answer => {}
            }
        }
    });
    port
}

fn id(text: &str) -> OrderId {
    text.parse().unwrap()
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn of_two_handlers_on_one_redis_one_fulfils() {
    let redis = Redis::launch();
    assert_one_instance_wins([redis.store(PREFIX).await, redis.store(PREFIX).await]).await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn asking_claims_nothing_and_prefixes_keep_shops_apart() {
    let redis = Redis::launch();
    let (ours, theirs) = (redis.store(PREFIX).await, redis.store("other:").await);

    assert!(!ours.contains(&id("A1")).await.unwrap());
    assert!(ours.mark(&id("A1")).await.unwrap());
    assert!(ours.contains(&id("A1")).await.unwrap());
    assert!(!ours.mark(&id("A1")).await.unwrap());
    assert!(ours.mark(&id("a1")).await.unwrap());
    assert!(theirs.mark(&id("A1")).await.unwrap());
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn while_redis_is_down_callbacks_are_put_off_and_none_is_lost_or_doubled() {
    let (mut redis, shop) = (Redis::launch(), Shop::open().await);
    let builder = shop.builder().max_callbacks_per_window(usize::MAX);
    let handler = builder.store(redis.store(PREFIX).await).build().unwrap();
    let ((_, before), (_, during)) = (shop.paid().await, shop.paid().await);
    assert!(handler.inspect(&before).await.unwrap().should_fulfil());

    redis.crash();
    let rejection = handler.inspect(&during).await.unwrap_err();
    assert_eq!(
        (rejection.reason(), rejection.http_status()),
        ("store", 503)
    );

    redis.start();
    let redelivery = async || handler.inspect(&during).await.ok();
    assert!(
        eventually_some("the store reconnects", redelivery)
            .await
            .should_fulfil()
    );
    assert!(handler.inspect(&before).await.unwrap().is_duplicate());
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_bad_url_or_login_fails_at_once_and_no_password_is_shown() {
    let redis = Redis::launch();
    let mut shown = format!("{:?}", redis.store(PREFIX).await);
    let wrong_scheme = url(redis.port, PASSWORD).replace("redis:", "http:");
    for bad in [url(redis.port, &format!("{PASSWORD}2")), wrong_scheme] {
        let error = RedisStore::connect(&bad, PREFIX).await.unwrap_err();
        shown += &format!("{error} {error:?}");
    }
    assert!(!shown.contains(PASSWORD), "{shown}");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_mark_whose_reply_is_lost_still_wins() {
    let (redis, lose_reply) = (Redis::launch(), Arc::new(AtomicBool::new(false)));
    let direct = redis.store(PREFIX).await;
    let port = relay(redis.port, Arc::clone(&lose_reply)).await;
    let relayed = RedisStore::connect(&url(port, PASSWORD), PREFIX)
        .await
        .unwrap();

    lose_reply.store(true, Ordering::SeqCst);
    assert!(relayed.mark(&id("A1")).await.unwrap());
    assert!(!lose_reply.load(Ordering::SeqCst), "no reply was lost");
    assert!(!direct.mark(&id("A1")).await.unwrap());
}
