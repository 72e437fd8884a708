use std::collections::BTreeSet;
use std::slice::from_ref;

use futures_util::TryStreamExt;
use jiff::civil::date;
use satim::RefusalCause;
use satim_inbox::{SigningSecret, Webhook, Worker};
use satim_payments::{
    Capture, CsvStyle, Filter, NewOperation, NewPayment, PaymentId, Period, Reconciled, Status,
};
use satim_simulator::{Endpoint, Fault, Misreport, cards};
use testkit::{Receiver, TestDatabase, on_both_engines};

use crate::shop::{Shop, client, dinars, minutes};

fn march(first: i8, last: i8) -> Period {
    Period::new(date(2027, 3, first), date(2027, 3, last)).unwrap()
}

async fn found(shop: &Shop, set: impl FnOnce(&mut Filter)) -> Vec<PaymentId> {
    let mut filter = Filter::default();
    set(&mut filter);
    let page = shop.payments.list(&filter, None, 100).await.unwrap();
    page.payments
        .into_iter()
        .map(|payment| payment.id)
        .collect()
}

async fn export(shop: &Shop, style: CsvStyle) -> String {
    String::from_utf8(
        shop.payments
            .export_csv(Filter::default(), style)
            .try_concat()
            .await
            .unwrap(),
    )
    .unwrap()
}

on_both_engines!(
    async fn each_filter_finds_its_payments(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (paid, order) = shop.settled(Capture::Automatic).await;
        shop.skip(minutes(1));
        let between = shop.payments.now();
        let (doubtful, _) = shop.settled(Capture::Automatic).await;
        shop.gateway.fault(Endpoint::Refund, Fault::Http(503));
        shop.refund(&doubtful, "key", None).await.unwrap();
        shop.skip(minutes(1));
        let open = shop.create("open", Capture::Automatic).await;

        let payment = shop.get(&paid).await;
        for text in [
            paid.to_string(),
            payment.reference.clone(),
            order,
            format!(" {} ", payment.attempts[0].order_number),
        ] {
            assert_eq!(
                found(&shop, |it| it.search = Some(text)).await,
                from_ref(&paid)
            );
        }
        for text in ["%", "' OR '1'='1", "a\0b", "?"] {
            assert_eq!(found(&shop, |it| it.search = Some(text.into())).await, []);
        }
        assert_eq!(
            found(&shop, |it| it.reference = Some("open".into())).await,
            from_ref(&open)
        );
        assert_eq!(
            found(&shop, |it| it.status = Some(Status::Paid)).await,
            [doubtful.clone(), paid.clone()]
        );
        assert_eq!(
            found(&shop, |it| it.in_review = Some(true)).await,
            from_ref(&doubtful)
        );
        assert_eq!(
            found(&shop, |it| it.unknown_operation = true).await,
            from_ref(&doubtful)
        );
        assert_eq!(
            found(&shop, |it| it.in_review = Some(false)).await,
            [open.clone(), paid.clone()]
        );
        assert_eq!(
            found(&shop, |it| it.created_from = Some(between)).await,
            [open, doubtful]
        );
        assert_eq!(
            found(&shop, |it| it.created_before = Some(between)).await,
            [paid]
        );
    }

    async fn an_export_spans_pages_and_keeps_text_as_text(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        for number in 0..101 {
            shop.create(&format!("cart-{number}"), Capture::Automatic)
                .await;
        }
        shop.skip(minutes(1));
        let mut new = NewPayment::new("=1+1", dinars(1500));
        new.description = Some("كتاب;@SUM(A1)".into());
        shop.payments.create(new).await.unwrap();

        let comma = export(&shop, CsvStyle::Comma).await;
        assert!(comma.starts_with("\u{feff}id,reference,"));
        assert_eq!(comma.lines().collect::<BTreeSet<_>>().len(), 103);
        let newest = comma.lines().nth(1).unwrap();
        assert!(
            newest.contains(",'=1+1,open,1500.00,")
                && newest.contains("كتاب;'@SUM(A1),2027-03-01 10:01:00"),
            "{newest}"
        );
        assert!(
            export(&shop, CsvStyle::Semicolon)
                .await
                .contains(";'=1+1;open;1500,00;")
        );
    }

    async fn totals_follow_days_in_algiers(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (refunded, _) = shop.settled(Capture::Automatic).await;
        let (reversed, order) = shop.settled(Capture::Automatic).await;
        // 23:30 by UTC is already the next day.
        shop.skip(minutes(14 * 60 + 30));
        shop.settled(Capture::Automatic).await;
        shop.refund(&refunded, "key", Some(250)).await.unwrap();
        shop.gateway.reverse(&order).unwrap();
        shop.sync(&reversed).await;
        let (refused, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&order, cards::INSUFFICIENT_FUNDS).unwrap();
        shop.sync(&refused).await;
        shop.sync(&refused).await;

        let totals = shop.payments.day_totals(march(1, 31)).await.unwrap();
        let lines: Vec<_> = totals
            .iter()
            .map(|it| {
                format!(
                    "{} {} {} {} {}",
                    it.day, it.payments, it.captured, it.refunded, it.net
                )
            })
            .collect();
        assert_eq!(
            lines,
            [
                "2027-03-01 2 1000.00 250.00 750.00",
                "2027-03-02 1 1000.00 0.00 1000.00"
            ]
        );
        let counts = totals.iter().map(|it| (it.reversed, it.payments_taken()));
        assert_eq!(Vec::from_iter(counts), [(1, 1), (0, 1)]);
        assert_eq!(
            shop.payments.refusals(march(2, 2)).await.unwrap(),
            [(RefusalCause::InsufficientFunds, 1)]
        );
        assert_eq!(shop.payments.refusals(march(1, 1)).await.unwrap(), []);
    }

    async fn reconciling_mends_what_it_can_and_lists_the_rest(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (agreed, _) = shop.settled(Capture::Automatic).await;
        let (behind, behind_order) = shop.settled(Capture::Automatic).await;
        let (odd, odd_order) = shop.settled(Capture::Automatic).await;
        shop.skip(minutes(40 * 24 * 60));
        shop.work().await;
        shop.settled(Capture::Automatic).await;
        shop.gateway.refund(&behind_order, 10_000).unwrap();
        shop.gateway
            .misreport(&odd_order, Misreport::Status(0))
            .unwrap();

        assert_eq!(
            shop.payments
                .count_to_reconcile(march(1, 31))
                .await
                .unwrap(),
            3
        );
        let results: Vec<Reconciled> = shop
            .attend(shop.payments.reconcile(march(1, 31)).try_collect())
            .await
            .unwrap();
        let kinds = |id| {
            let result = results
                .iter()
                .find(|result| result.payment.id == id)
                .unwrap();
            result
                .findings
                .iter()
                .map(|finding| finding.kind.as_str())
                .collect::<Vec<_>>()
        };
        assert_eq!(
            (
                results.len(),
                kinds(agreed),
                kinds(behind.clone()),
                kinds(odd)
            ),
            (3, vec![], vec!["mended"], vec!["inconsistent"])
        );
        assert_eq!(shop.events(&behind).await, ["paid", "refunded"]);
    }

    async fn reconciling_lists_what_the_timer_mended_first_and_a_refund_not_yet_shown(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (_, order) = shop.settled(Capture::Automatic).await;
        let (not_shown, stale_order) = shop.settled(Capture::Automatic).await;
        shop.gateway.refund(&order, 10_000).unwrap();
        let reconciling = shop.payments.reconcile(march(1, 31));
        shop.pass(minutes(30)).await;
        shop.gateway.fault(Endpoint::Refund, Fault::HoldAfter);
        let totals_lag = async {
            shop.gateway.held_call().await;
            let older = shop.gateway.misreport(&stale_order, Misreport::Older);
            shop.gateway.release();
            older.unwrap();
        };
        let (refund, ()) = tokio::join!(shop.refund(&not_shown, "key", Some(300)), totals_lag);
        refund.unwrap();

        let results: Vec<Reconciled> = shop.attend(reconciling.try_collect()).await.unwrap();
        assert_eq!(results.len(), 2);
        for result in results {
            let kinds: Vec<_> = result.findings.iter().map(|it| it.kind.as_str()).collect();
            let expected = match result.payment.id == not_shown {
                true => "unsettled_operation",
                false => "mended",
            };
            assert_eq!(kinds, [expected]);
        }
    }

    async fn a_period_holds_each_payment_once_whether_it_was_ordered_or_paid_in_it(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (captured_next_day, _) = shop.settled(Capture::Manual).await;
        let (two_orders, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&order, cards::WRONG_CVV).unwrap();
        shop.skip(minutes(1));
        shop.click(&two_orders).await.unwrap();
        shop.create("never clicked", Capture::Automatic).await;
        shop.skip(minutes(24 * 60));
        shop.payments
            .capture(&captured_next_day, NewOperation::new("key"))
            .await
            .unwrap();
        shop.work().await;

        let both = BTreeSet::from([captured_next_day.clone(), two_orders]);
        for (period, expected) in [
            (march(1, 1), &both),
            (march(1, 2), &both),
            (march(2, 2), &[captured_next_day].into()),
        ] {
            let read: Vec<Reconciled> = shop
                .attend(shop.payments.reconcile(period).try_collect())
                .await
                .unwrap();
            let counted = shop.payments.count_to_reconcile(period).await.unwrap();
            assert_eq!(
                (read.len(), counted),
                (expected.len(), expected.len() as u64)
            );
            assert_eq!(
                &read
                    .into_iter()
                    .map(|it| it.payment.id)
                    .collect::<BTreeSet<_>>(),
                expected
            );
        }
    }

    async fn the_timeline_tells_everything_but_who_the_card_holder_is(database: &TestDatabase) {
        let receiver = Receiver::start().await;
        let plain = Shop::open(database).await;
        let secret = SigningSecret::new("whsec_c2VjcmV0LW9mLXRoZS10aW1lbGluZS10ZXN0");
        let webhook = Webhook::new("shop", &receiver.url(), [secret]).unwrap();
        let outbox = plain.outbox.with_webhook(webhook).unwrap();
        let shop = Shop::assemble(outbox, client(&plain.gateway), plain.gateway).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        shop.sync(&id).await;
        shop.refund(&id, "key", None).await.unwrap();
        Worker::new(shop.outbox.database().clone())
            .deliver(&shop.outbox)
            .unwrap()
            .run_due()
            .await
            .unwrap();

        let timeline = shop.payments.timeline(&id).await.unwrap();
        let states: Vec<_> = timeline.iter().map(|entry| entry.state.as_str()).collect();
        let expected = "created started registered successful payment.paid queued sending accepted \
                        refunded succeeded payment.refunded delivered delivered";
        assert_eq!(states.join(" "), expected);

        let reply = client(&shop.gateway)
            .build()
            .unwrap()
            .acknowledge(&order.parse().unwrap())
            .await
            .unwrap();
        let stored = format!("{timeline:?} {:?}", shop.get(&id).await);
        for personal in [reply.cardholder(), reply.ip(), reply.masked_card()] {
            assert!(!stored.contains(personal.unwrap()));
        }
    }
);
