//! Calls that overlap, and calls that are dropped.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use Endpoint::{Acknowledge, Status};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use satim::OrderId;
use satim::callback::{BoxError, Callback, Handler, ProcessedOrders, Verified};
use satim_simulator::{Endpoint, Fault, cards};
use tokio::sync::Barrier;
use tokio::time::timeout;

use super::shop::{Marks, Shop, price, signed};

type Call<'a> = BoxFuture<'a, Verified>;

/// The deadline turns a deadlock into a failure.
fn call<'a>(handler: &'a Handler, callback: &'a Callback) -> Call<'a> {
    timeout(Duration::from_mins(1), handler.inspect(callback))
        .map(|answer| answer.expect("the call is stuck").unwrap())
        .boxed()
}

/// A call that has taken its place in the order's queue.
fn queued<'a>(handler: &'a Handler, callback: &'a Callback) -> Call<'a> {
    let mut call = call(handler, callback);
    assert!((&mut call).now_or_never().is_none());
    call
}

/// Runs `future` until the gateway has read the order for it, and keeps the reply back.
async fn held<F: Future + Unpin>(shop: &Shop, endpoint: Endpoint, mut future: F) -> F {
    shop.gateway.fault(endpoint, Fault::HoldAfter);
    tokio::select! {
        _ = &mut future => panic!("the call ended without its reply"),
        _ = shop.gateway.held_call() => future,
    }
}

fn fulfilments(answers: &[Verified]) -> usize {
    answers
        .iter()
        .filter(|answer| answer.should_fulfil())
        .count()
}

#[tokio::test]
async fn callbacks_that_wait_share_a_final_answer_as_duplicates() {
    let shop = Shop::open().await;
    let (handler, (id, callback)) = (shop.handler(), shop.paid().await);
    let first = held(&shop, Acknowledge, call(&handler, &callback)).await;
    let others: Vec<_> = (0..20).map(|_| queued(&handler, &callback)).collect();
    shop.gateway.release();

    assert!(first.await.should_fulfil());
    for other in join_all(others).await {
        assert!(other.is_duplicate() && other.order().is_successful());
    }
    assert_eq!(shop.reads(&id), [Acknowledge]);
}

#[tokio::test]
async fn a_payment_is_not_hidden_by_an_earlier_read_still_on_its_way() {
    let shop = Shop::open().await;
    let (handler, id) = (shop.handler(), shop.order().await);
    let refusal = shop.pay(&id, cards::WRONG_CVV);
    let first = held(&shop, Acknowledge, call(&handler, &refusal)).await;
    let payment = shop.pay(&id, cards::ACCEPTED);
    let second = queued(&handler, &payment);
    shop.gateway.release();

    assert!(first.await.order().is_rejected());
    assert!(second.await.should_fulfil());
}

#[tokio::test]
async fn a_replay_does_not_join_the_shops_own_older_read() {
    let shop = Shop::open().await;
    let (handler, (id, callback)) = (shop.handler(), shop.paid().await);
    call(&handler, &callback).await;
    let older = held(&shop, Status, shop.client.status(&id).boxed()).await;
    shop.gateway.refund(id.as_str(), 0).unwrap();
    let refund = shop.last_callback();
    let replay = queued(&handler, &refund);
    shop.gateway.release();

    let (older, replay) = tokio::join!(older, replay);
    assert!(older.unwrap().is_successful());
    assert!(replay.order().is_refunded());
}

#[tokio::test]
async fn a_failure_is_not_shared() {
    let shop = Shop::open().await;
    let (handler, (_, callback)) = (shop.handler(), shop.paid().await);
    let first = held(&shop, Acknowledge, handler.inspect(&callback).boxed()).await;
    let second = queued(&handler, &callback);
    shop.gateway.discard_held();

    assert_eq!(first.await.unwrap_err().reason(), "gateway");
    assert!(second.await.should_fulfil());
}

#[tokio::test]
async fn one_order_does_not_hold_up_another() {
    let shop = Shop::open().await;
    let (handler, (_, slow), (_, other)) = (shop.handler(), shop.paid().await, shop.paid().await);
    let _slow = held(&shop, Acknowledge, call(&handler, &slow)).await;
    assert!(call(&handler, &other).await.should_fulfil());
}

#[tokio::test]
async fn a_dropped_call_passes_the_order_to_the_next() {
    let shop = Shop::open().await;
    let (handler, (_, callback)) = (shop.handler(), shop.paid().await);
    let working = held(&shop, Acknowledge, call(&handler, &callback)).await;
    let [waiting, last] = [(); 2].map(|()| queued(&handler, &callback));
    drop((waiting, working));
    assert!(last.await.should_fulfil());
}

#[tokio::test]
async fn a_call_dropped_at_any_await_leaves_exactly_one_fulfilment() {
    let shop = Shop::open().await;
    let handler = shop.handler();
    for polls in 1.. {
        let (_, callback) = shop.paid().await;
        let (mut first, mut left) = (call(&handler, &callback), polls);
        let finished = poll_fn(|context| {
            left -= 1;
            match first.poll_unpin(context) {
                Poll::Pending if left == 0 => Poll::Ready(None),
                poll => poll.map(Some),
            }
        })
        .await;
        drop(first);

        let next = call(&handler, &callback).await;
        assert_eq!(
            next.should_fulfil(),
            finished.is_none(),
            "after {polls} polls"
        );
        if let Some(first) = finished {
            assert!(first.should_fulfil() && polls > 1);
            break;
        }
    }
}

/// Passes on to its store, once as many calls as the barrier wants have asked `contains`.
struct Abreast<S>(S, Arc<Barrier>);

impl<S: ProcessedOrders> ProcessedOrders for Abreast<S> {
    async fn contains(&self, id: &OrderId) -> Result<bool, BoxError> {
        let found = self.0.contains(id).await;
        self.1.wait().await;
        found
    }

    async fn mark(&self, id: &OrderId) -> Result<bool, BoxError> {
        self.0.mark(id).await
    }
}

/// Two handlers both find each order unmarked, so only the mark can tell them apart.
pub(super) async fn assert_one_instance_wins(stores: [impl ProcessedOrders; 2]) {
    let (shop, barrier) = (Shop::open().await, Arc::new(Barrier::new(2)));
    let handlers = stores.map(|store| {
        shop.builder()
            .store(Abreast(store, Arc::clone(&barrier)))
            .build()
            .unwrap()
    });
    for _ in 0..20 {
        let (id, callback) = shop.paid().await;
        for expected in [1, 0] {
            let answers = join_all(handlers.iter().map(|handler| call(handler, &callback))).await;
            assert_eq!(fulfilments(&answers), expected);
        }
        assert_eq!(shop.reads(&id)[..3], [Acknowledge, Acknowledge, Status]);
    }
}

#[tokio::test]
async fn of_two_instances_with_one_store_one_fulfils() {
    let marks = Marks::default();
    assert_one_instance_wins([marks.clone(), marks]).await;
}

#[tokio::test]
async fn the_store_and_the_records_are_asked_at_the_same_time() {
    let (shop, barrier) = (Shop::open().await, Arc::new(Barrier::new(2)));
    let store = Abreast(Marks::default(), Arc::clone(&barrier));
    let lookup = move |_| {
        let barrier = Arc::clone(&barrier);
        async move {
            barrier.wait().await;
            Ok(Some(price()))
        }
    };
    let builder = Handler::builder(shop.client.clone(), lookup);
    let handler = builder.verifier(signed()).store(store).build().unwrap();
    let (_, callback) = shop.paid().await;
    assert!(call(&handler, &callback).await.should_fulfil());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn a_storm_of_callbacks_and_returns_fulfils_each_order_once() {
    let shop = Shop::open().await;
    let handler = shop.handler();
    let mut orders = Vec::new();
    for _ in 0..10 {
        let (_, callback) = shop.paid().await;
        orders.push(join_all((0..20).map(|n| {
            let (handler, callback) = (handler.clone(), callback.clone());
            let task = tokio::spawn(async move {
                match n % 2 {
                    0 => handler.inspect(&callback).await,
                    _ => handler.reconcile(callback.order_id()).await,
                }
            });
            task.map(|answer| answer.unwrap().unwrap())
        })));
    }
    for answers in orders {
        assert_eq!(fulfilments(&answers.await), 1);
    }
}
