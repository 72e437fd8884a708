//! Steps 5 to 7, one call at a time.

use std::error::Error as _;
use std::future::ready;

use Endpoint::{Acknowledge, Status};
use satim::callback::{Callback, Handler, Rejection, Verifier};
use satim::{Amount, Expected, OrderState};
use satim_simulator::{Access, Endpoint, Fault, Misreport, cards};

use super::shop::{Marks, Shop, price, signed};

fn answer(rejection: &Rejection) -> (&'static str, u16) {
    (rejection.reason(), rejection.http_status())
}

#[tokio::test]
async fn a_payment_is_acknowledged_and_handed_over_once_and_a_replay_only_reads() {
    let shop = Shop::open().await;
    let (handler, (id, callback)) = (shop.handler(), shop.paid().await);

    let first = handler.inspect(&callback).await.unwrap();
    assert!(first.should_fulfil() && !first.is_duplicate());
    assert_eq!(first.order_id(), &id);
    let replay = handler.clone().inspect(&callback).await.unwrap();
    assert!(replay.order().is_successful() && replay.is_duplicate() && !replay.should_fulfil());
    assert_eq!(shop.reads(&id), [Acknowledge, Status]);
}

#[tokio::test]
async fn a_replay_shows_the_order_as_it_is_now() {
    let shop = Shop::open().await;
    let (handler, (id, callback)) = (shop.handler(), shop.paid().await);
    handler.inspect(&callback).await.unwrap();
    shop.gateway.refund(id.as_str(), 0).unwrap();

    let replay = handler.inspect(&callback).await.unwrap();
    assert!(replay.order().is_refunded() && replay.is_duplicate());
}

#[tokio::test]
async fn a_terminal_without_the_status_call_acknowledges_a_replay() {
    for access in [Access::Denied, Access::Absent] {
        let shop = Shop::open().await;
        shop.gateway
            .switch(|switches| switches.undocumented_endpoints = access);
        let (handler, (id, callback)) = (shop.handler(), shop.paid().await);

        assert!(handler.inspect(&callback).await.unwrap().should_fulfil());
        let replay = handler.inspect(&callback).await.unwrap();
        assert!(replay.order().is_successful() && replay.is_duplicate());
        assert_eq!(shop.reads(&id), [Acknowledge, Status, Acknowledge]);
    }
}

#[tokio::test]
async fn a_replay_is_not_acknowledged_because_the_status_call_is_down() {
    let shop = Shop::open().await;
    let (handler, (id, callback)) = (shop.handler(), shop.paid().await);
    handler.inspect(&callback).await.unwrap();
    shop.gateway.fault(Status, Fault::Http(503));

    assert_eq!(
        answer(&handler.inspect(&callback).await.unwrap_err()),
        ("gateway", 503)
    );
    assert_eq!(shop.reads(&id), [Acknowledge, Status]);
}

#[tokio::test]
async fn what_a_callback_claims_is_not_believed() {
    let shop = Shop::open().await;
    let handler = shop
        .bare_builder()
        .verifier(Verifier::unverified())
        .build()
        .unwrap();
    let id = shop.order().await;
    let claim = format!("mdOrder={id}&operation=deposited&status=1&amount=150000");

    let verified = handler
        .inspect(&Callback::from_query(&claim).unwrap())
        .await
        .unwrap();
    assert!(verified.order().is_pending() && !verified.should_fulfil());
}

#[tokio::test]
async fn an_unknown_order_costs_no_call_to_the_gateway() {
    let shop = Shop::open().await;
    let (handler, (id, callback)) = (shop.handler(), shop.paid().await);
    shop.forget(&id);
    assert_eq!(
        answer(&handler.inspect(&callback).await.unwrap_err()),
        ("unknown_order", 404)
    );
    assert_eq!(shop.reads(&id), []);

    shop.record(&id, price());
    assert!(handler.inspect(&callback).await.unwrap().should_fulfil());
}

#[tokio::test]
async fn a_paid_order_that_differs_from_the_records_is_never_handed_over() {
    let (shop, marks) = (Shop::open().await, Marks::default());
    let handler = shop.builder().store(marks.clone()).build().unwrap();
    for (field, misreport) in [
        ("amount", Misreport::Amount(149_999)),
        ("currency", Misreport::Currency("978".into())),
        ("order_number", Misreport::OrderNumber("OTHER".into())),
    ] {
        let (id, callback) = shop.paid().await;
        let number = shop.gateway.order(id.as_str()).unwrap().order_number;
        shop.record(
            &id,
            Expected::new(price()).order_number(number.parse().unwrap()),
        );

        for is_replay in [false, true] {
            shop.gateway
                .misreport(id.as_str(), misreport.clone())
                .unwrap();
            let rejection = handler.inspect(&callback).await.unwrap_err();
            assert_eq!(answer(&rejection), ("mismatch", 409));
            assert!(
                matches!(rejection, Rejection::Mismatch(error) if error.field() == Some(field))
            );
            assert_eq!(marks.has(&id), is_replay);

            shop.gateway.clear_misreports(id.as_str()).unwrap();
            assert_eq!(
                handler.inspect(&callback).await.unwrap().should_fulfil(),
                !is_replay
            );
        }
    }
}

#[tokio::test]
async fn a8_only_a_paid_reversed_or_refunded_order_is_marked() {
    let (shop, marks) = (Shop::open().await, Marks::default());
    let handler = shop.builder().store(marks.clone()).build().unwrap();
    for status in -1..=12 {
        let (id, callback) = shop.paid().await;
        shop.gateway
            .misreport(id.as_str(), Misreport::Status(status))
            .unwrap();

        let verified = handler.inspect(&callback).await.unwrap();
        assert_eq!(marks.has(&id), (2..=4).contains(&status), "status {status}");
        assert_eq!(verified.should_fulfil(), status == 2, "status {status}");
        assert!(!verified.is_duplicate(), "status {status}");
    }
}

#[tokio::test]
async fn a8_a_good_card_after_a_refused_one_is_fulfilled() {
    let shop = Shop::open().await;
    let (handler, id) = (shop.handler(), shop.order().await);

    let refused = handler
        .inspect(&shop.pay(&id, cards::INSUFFICIENT_FUNDS))
        .await
        .unwrap();
    assert_eq!(refused.order().state(), OrderState::Rejected);
    assert!(
        handler
            .inspect(&shop.pay(&id, cards::ACCEPTED))
            .await
            .unwrap()
            .should_fulfil()
    );
}

#[tokio::test]
async fn a8_a_hold_is_fulfilled_at_its_capture() {
    let shop = Shop::open().await;
    let handler = shop.handler();
    let registered = shop
        .client
        .register_pre_auth(&Shop::registration())
        .await
        .unwrap();
    let id = registered.order_id();
    shop.record(id, price());

    let held = handler
        .inspect(&shop.pay(id, cards::ACCEPTED))
        .await
        .unwrap();
    assert!(held.order().is_pre_authorized() && !held.should_fulfil());
    shop.gateway.deposit(id.as_str(), 0).unwrap();
    assert!(
        handler
            .inspect(&shop.last_callback())
            .await
            .unwrap()
            .should_fulfil()
    );
}

#[tokio::test]
async fn a_failed_read_leaves_the_order_to_the_next_delivery() {
    let shop = Shop::open().await;
    let handler = shop.handler();
    for fault in [
        Fault::Http(503),
        Fault::Html,
        Fault::LoseReply,
        Fault::ErrorCode(7),
    ] {
        let (_, callback) = shop.paid().await;
        shop.gateway.fault(Acknowledge, fault);
        assert_eq!(
            answer(&handler.inspect(&callback).await.unwrap_err()),
            ("gateway", 503)
        );
        assert!(
            handler.inspect(&callback).await.unwrap().should_fulfil(),
            "{fault}"
        );
    }
}

#[tokio::test]
async fn a_failed_store_leaves_the_order_to_the_next_delivery() {
    let (shop, marks) = (Shop::open().await, Marks::default());
    let handler = shop.builder().store(marks.clone()).build().unwrap();
    for method in ["contains", "mark"] {
        let (_, callback) = shop.paid().await;
        marks.break_once(method);
        let rejection = handler.inspect(&callback).await.unwrap_err();
        assert_eq!(answer(&rejection), ("store", 503));
        assert_eq!(
            rejection.source().unwrap().to_string(),
            format!("{method} is broken")
        );
        assert!(handler.inspect(&callback).await.unwrap().should_fulfil());
    }
}

#[tokio::test]
async fn a_failed_lookup_is_not_an_unknown_order() {
    let shop = Shop::open().await;
    let (id, callback) = shop.paid().await;
    let lookup = |_| ready(Err::<Option<Amount>, _>("the database is down".into()));
    let handler = Handler::builder(shop.client.clone(), lookup)
        .verifier(signed())
        .build()
        .unwrap();

    assert_eq!(
        answer(&handler.inspect(&callback).await.unwrap_err()),
        ("lookup", 503)
    );
    assert_eq!(shop.reads(&id), []);
}

#[tokio::test]
async fn verify_gives_none_for_a_refusal_and_an_error_for_a_failure() {
    let shop = Shop::open().await;
    let handler = shop.builder().max_callbacks_per_window(3).build().unwrap();
    let (id, callback) = shop.paid().await;

    let unsigned = Callback::from_id(id.as_str()).unwrap();
    assert!(handler.verify(&unsigned).await.unwrap().is_none());
    shop.gateway.fault(Acknowledge, Fault::Empty);
    assert_eq!(
        handler.verify(&callback).await.unwrap_err().reason(),
        "gateway"
    );
    assert!(
        handler
            .verify(&callback)
            .await
            .unwrap()
            .unwrap()
            .should_fulfil()
    );
    shop.forget(&id);
    assert!(handler.verify(&callback).await.unwrap().is_none());
    shop.record(&id, price());
    assert!(
        handler.verify(&callback).await.unwrap().is_none(),
        "the window is full"
    );
}

#[tokio::test]
async fn the_customers_return_shares_its_mark_with_callbacks_and_not_their_window() {
    let shop = Shop::open().await;
    let handler = shop.builder().max_callbacks_per_window(1).build().unwrap();
    let (id, callback) = shop.paid().await;

    assert!(handler.reconcile(&id).await.unwrap().should_fulfil());
    assert!(handler.inspect(&callback).await.unwrap().is_duplicate());
    assert!(handler.reconcile(&id).await.unwrap().is_duplicate());
}
