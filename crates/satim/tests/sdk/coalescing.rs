use std::time::Duration;

use futures_util::future::join_all;
use futures_util::poll;
use satim::{CircuitState, Currency::Dzd, Language};
use tokio::join;
use tokio::time::timeout;

use crate::bench::{dinars, id, order};
use crate::script::{http, scripted, yes};

#[tokio::test(start_paused = true)]
async fn identical_calls_share_a_request_only_while_it_lasts() {
    let ((script, client), id, order) = (scripted([yes(2).after(1)]), id("abc"), order());
    assert!(
        join_all((0..20).map(|_| client.status(&id)))
            .await
            .iter()
            .all(Result::is_ok)
    );
    assert!(
        join_all((0..20).map(|_| client.safe_register(&order, "cart")))
            .await
            .iter()
            .all(Result::is_ok)
    );
    assert_eq!(script.sent().len(), 2);
    client.status(&id).await.unwrap();
    assert_eq!(script.sent().len(), 3);
}

#[tokio::test(start_paused = true)]
async fn calls_that_differ_or_change_something_never_share() {
    let ((script, client), a, b) = (scripted([yes(2).after(1)]), id("a"), id("b"));
    let (arabic, fresh, single) = (
        client.with_language(Language::Arabic),
        client.without_coalescing(),
        client.without_retries(),
    );
    let _ = join!(
        client.status(&a),
        client.status(&b),
        client.status_extended(&a),
        arabic.status(&a),
        fresh.status(&a),
        single.status(&a)
    );
    assert_eq!(script.sent().len(), 6);
    let _ = join!(
        client.refund(&a, dinars(1), Dzd),
        client.refund(&a, dinars(1), Dzd),
        client.acknowledge(&a),
        client.acknowledge(&a)
    );
    assert_eq!(script.sent().len(), 10);
}

#[tokio::test(start_paused = true)]
async fn a_read_after_a_refund_is_not_served_by_one_from_before_or_during_it() {
    let ((_, client), id) = (
        scripted([yes(2).after(9), yes(0).after(1), yes(2).after(9), yes(4)]),
        id("abc"),
    );
    let mut before = Box::pin(client.status(&id));
    let mut refund = Box::pin(client.refund(&id, dinars(1), Dzd));
    let mut during = Box::pin(client.status(&id));
    assert!(
        poll!(&mut before).is_pending()
            && poll!(&mut refund).is_pending()
            && poll!(&mut during).is_pending()
    );
    refund.await.unwrap();
    assert!(client.status(&id).await.unwrap().is_refunded());
    assert!(before.await.unwrap().is_successful() && during.await.unwrap().is_successful());
}

#[tokio::test(start_paused = true)]
async fn a_shared_request_outlives_its_first_caller_and_not_its_last() {
    let ((script, client), id) = (
        scripted([yes(2).after(1), yes(2).after(1), yes(4)]),
        id("abc"),
    );
    let (mut first, mut second) = (Box::pin(client.status(&id)), Box::pin(client.status(&id)));
    assert!(poll!(&mut first).is_pending() && poll!(&mut second).is_pending());
    drop(first);
    assert!(second.await.unwrap().is_successful());
    assert_eq!(script.sent().len(), 1);

    assert!(poll!(Box::pin(client.status(&id))).is_pending());
    assert!(client.status(&id).await.unwrap().is_refunded());
}

#[tokio::test(start_paused = true)]
async fn a_read_dropped_at_any_moment_sends_no_more_and_harms_no_other() {
    let id = id("abc");
    for tenths in 0..55 {
        let (script, client) = scripted([http(503, "").after(1)]);
        let _ = timeout(Duration::from_millis(tenths * 100), client.status(&id)).await;
        let sent = script.sent().len();
        tokio::time::sleep(Duration::from_secs(60)).await;
        script.play([yes(2)]);
        assert!(client.status(&id).await.unwrap().is_successful());
        assert_eq!(
            (script.sent().len(), client.circuit_state()),
            (sent + 1, CircuitState::Closed)
        );
    }
}

#[tokio::test(start_paused = true)]
async fn many_orders_are_read_a_few_at_a_time_and_given_in_order() {
    let (script, client) = scripted([
        yes(0).after(9),
        yes(1).after(1),
        http(404, "").after(1),
        yes(3).after(1),
    ]);
    let ids = ["a", "b", "c", "d"].map(id);
    let found = tokio::spawn(async move { client.status_many(&ids, 2).await })
        .await
        .unwrap();
    let statuses: Vec<_> = found
        .into_iter()
        .map(|read| read.ok()?.raw_status())
        .collect();
    assert_eq!(statuses, [Some(0), Some(1), None, Some(3)]);
    let sent = script.sent();
    assert_eq!(
        sent.iter()
            .map(|each| (each.at - sent[0].at).as_secs())
            .collect::<Vec<_>>(),
        [0, 0, 1, 2]
    );
}
