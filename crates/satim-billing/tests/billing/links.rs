//! A link and its places.

use futures_util::future::join_all;
use satim_billing::limits::MAX_OPEN_PER_LINK;
use satim_billing::{Field, Link, LinkStatus, LinkTerms, Purchase, Visitor};
use satim_inbox::{Outbox, Worker};
use satim_payments::{Answer, NewOperation, Payment, Resolution, ReviewReason, Status};
use satim_simulator::cards;
use testkit::TestDatabase;

use crate::school::{School, code, dinars, minutes, payments_of};

async fn outing(school: &School, places: u32) -> Link {
    let mut terms = LinkTerms::new("Outing");
    (terms.amount, terms.max_quantity, terms.max_payments) = (Some(dinars(500)), 3, Some(places));
    school.billing.create_link(terms).await.unwrap()
}

fn places(quantity: u32) -> Purchase {
    let mut purchase = Purchase::default();
    purchase.quantity = Some(quantity);
    purchase
}

async fn take(school: &School, link: &Link, quantity: u32) -> Payment {
    school
        .billing
        .pay_link(&link.id, places(quantity))
        .await
        .unwrap()
        .payment
}

/// Held, sold, and centimes collected.
async fn counts(school: &School, link: &Link) -> [u64; 3] {
    let link = school.billing.link(&link.id).await.unwrap();
    [
        link.places_held,
        link.places_sold,
        link.amount_collected.centimes(),
    ]
}

testkit::on_both_engines!(
    async fn b2_a_place_is_held_until_its_payment_can_no_longer_be_paid(database: &TestDatabase) {
        let school = School::open(database).await;
        let link = outing(&school, 3).await;
        let (idle, slow) = (take(&school, &link, 1).await, take(&school, &link, 2).await);
        assert_eq!(
            (slow.amount, slow.link_id.as_ref()),
            (dinars(1000), Some(&link.id))
        );
        assert_eq!(
            code(school.billing.pay_link(&link.id, places(1)).await),
            "link_full"
        );
        school.pass(minutes(9)).await;
        let order = school.click(&slow.id).await;

        school.pass(minutes(10)).await;
        assert_eq!(
            school.payments.get(&idle.id).await.unwrap().status,
            Status::Expired
        );
        assert_eq!(counts(&school, &link).await, [2, 0, 0]);
        assert_eq!(
            code(school.billing.pay_link(&link.id, places(2)).await),
            "link_full"
        );
        assert_eq!(
            code(
                school
                    .attend(school.payments.renew(&idle.id, None, None))
                    .await
            ),
            "payment_not_open"
        );
        school.pay_on(&slow.id, &order).await;
        assert_eq!(counts(&school, &link).await, [0, 2, 100_000]);

        let part = NewOperation::new("part").amount(dinars(100));
        school
            .attend(school.payments.refund(&slow.id, part))
            .await
            .unwrap();
        assert_eq!(counts(&school, &link).await, [0, 2, 90_000]);
        school
            .attend(school.payments.refund(&slow.id, NewOperation::new("rest")))
            .await
            .unwrap();
        assert_eq!(counts(&school, &link).await, [0, 0, 0]);
    }

    async fn b2_late_money_cannot_be_accepted_for_a_place_that_has_gone(database: &TestDatabase) {
        let school = School::open(database).await;
        school.leave_pages_open();
        let link = outing(&school, 1).await;
        let late = take(&school, &link, 1).await;
        let order = school.click(&late.id).await;
        school.payments.cancel(&late.id, None).await.unwrap();
        school.pay(&take(&school, &link, 1).await.id).await;
        let review = school
            .pay_on(&late.id, &order)
            .await
            .review()
            .unwrap()
            .clone();
        assert_eq!(review.reason, ReviewReason::LatePayment);

        let accept = || {
            school.attend(
                school
                    .payments
                    .close_review(&review.id, Resolution::Accept, "ops", None),
            )
        };
        assert_eq!(code(accept().await), "link_full");
        assert_eq!(counts(&school, &link).await, [0, 1, 50_000]);
        school
            .billing
            .change_link(&link.id, |it| it.max_payments = Some(2))
            .await
            .unwrap();
        accept().await.unwrap();
        assert_eq!(counts(&school, &link).await, [0, 2, 100_000]);
        let lowered = school
            .billing
            .change_link(&link.id, |it| it.max_payments = Some(1));
        assert_eq!(lowered.await.unwrap_err().field(), Some("max_payments"));
    }

    async fn b1_one_key_takes_one_place_even_when_it_is_the_last(database: &TestDatabase) {
        let school = School::open(database).await;
        let link = outing(&school, 2).await;
        let keyed = |quantity| {
            let mut purchase = places(quantity);
            purchase.idempotency_key = Some("cart-1".into());
            school.billing.pay_link(&link.id, purchase)
        };
        let answers = join_all((0..8).map(|_| keyed(2))).await;
        let answers = Vec::from_iter(answers.into_iter().map(Result::unwrap));
        assert_eq!(answers.iter().filter(|it| it.is_new).count(), 1);
        assert!(
            answers
                .iter()
                .all(|it| it.payment.id == answers[0].payment.id)
        );
        assert_eq!(code(keyed(1).await), "idempotency_key_reused");

        school.pass(minutes(15)).await;
        assert!(keyed(1).await.unwrap().is_new);
    }

    async fn the_links_of_two_merchants_follow_payments_that_share_a_commit(
        database: &TestDatabase,
    ) {
        let school = School::open(database).await;
        let club = School::on(
            school.database.for_app("club").unwrap(),
            school.gateway.clone(),
        )
        .await;
        let mut open = Vec::new();
        for merchant in [&school, &club] {
            let link = outing(merchant, 9).await;
            for _ in 0..8 {
                open.push((merchant, link.clone(), take(merchant, &link, 1).await));
            }
        }
        let cancellations = open
            .iter()
            .map(|(merchant, _, it)| merchant.payments.cancel(&it.id, None));
        assert!(join_all(cancellations).await.iter().all(Result::is_ok));
        for (merchant, link, _) in &open {
            assert_eq!(counts(merchant, link).await, [0, 0, 0]);
        }
        assert_eq!(code(club.billing.link(&open[0].1.id).await), "not_found");
    }
);

#[tokio::test]
async fn a_worker_that_has_not_opened_billing_leaves_a_link_s_payment_to_one_that_has() {
    let database = TestDatabase::sqlite();
    let school = School::open(&database).await;
    let link = outing(&school, 1).await;
    let payment = take(&school, &link, 1).await;
    school
        .gateway
        .pay(&school.click(&payment.id).await, cards::ACCEPTED)
        .unwrap();

    let unaware = payments_of(&school.gateway).open(Outbox::new(school.database.clone()));
    let worker = unaware
        .await
        .unwrap()
        .register_job(Worker::new(school.database.clone()));
    school.skip(minutes(5));
    worker.unwrap().run_due().await.unwrap();
    assert_eq!(
        school.payments.get(&payment.id).await.unwrap().status,
        Status::Open
    );
    school.pass(minutes(1)).await;
    assert_eq!(counts(&school, &link).await, [0, 1, 50_000]);
}

#[tokio::test]
async fn a_purchase_must_fit_the_link_and_its_answers_reach_no_event() {
    let database = TestDatabase::sqlite();
    let school = School::open(&database).await;
    let mut terms = LinkTerms::new("Gift");
    (terms.min_amount, terms.max_amount) = (Some(dinars(200)), Some(dinars(900)));
    terms.fields = vec![Field::new("Pupil", true), Field::new("Class", false)];
    terms.expires_at = Some(school.payments.now() + minutes(60));
    let link = school.billing.create_link(terms).await.unwrap();
    let give = |amount: Option<u64>, answers: &[(&str, &str)]| {
        let mut purchase = Purchase::default();
        purchase.amount = amount.map(dinars);
        purchase.answers = answers
            .iter()
            .map(|(label, value)| Answer::new(*label, *value))
            .collect();
        school.billing.pay_link(&link.id, purchase)
    };
    let pupil = [("Pupil", " Pupil A ")];
    for (amount, answers, field) in [
        (None, &pupil[..], "amount"),
        (Some(199), &pupil, "amount"),
        (Some(901), &pupil, "amount"),
        (Some(200), &[("Pupil", " ")], "answers"),
        (Some(200), &[("Pupil", "A"), ("Age", "9")], "answers"),
        (Some(200), &[("Pupil", "A\r\nBcc: b@example.dz")], "answers"),
    ] {
        assert_eq!(
            give(amount, answers).await.unwrap_err().field(),
            Some(field)
        );
    }
    let paid = school
        .pay(&give(Some(900), &pupil).await.unwrap().payment.id)
        .await;
    assert_eq!(paid.answers, [Answer::new("Pupil", "Pupil A")]);
    assert!(!serde_json::to_string(&paid).unwrap().contains("Pupil"));

    school.billing.pause_link(&link.id, true).await.unwrap();
    assert_eq!(code(give(Some(900), &pupil).await), "link_paused");
    school.skip(minutes(60));
    assert_eq!(
        school
            .billing
            .pause_link(&link.id, false)
            .await
            .unwrap()
            .status,
        LinkStatus::Ended
    );
    assert_eq!(code(give(Some(900), &pupil).await), "link_ended");
}

testkit::on_both_engines!(
    async fn all_visitors_together_have_a_bounded_number_of_open_payments(database: &TestDatabase) {
        let school = School::open(database).await;
        let link = outing(&school, 100_000).await;
        // Rows stand in for a crowd that would take too long to make.
        let mut tx = school.database.begin().await.unwrap();
        let crowd = format!(
            "WITH RECURSIVE crowd (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM crowd WHERE n < {MAX_OPEN_PER_LINK})
             INSERT INTO billing_sales (app, environment, link_id, payment_id, places, standing, collected, visitor)
             SELECT $1, $2, $3, CAST(n AS TEXT), 1, 'held', 0, CAST(n AS TEXT) FROM crowd"
        );
        tx.scoped(crowd)
            .bind(link.id.as_str())
            .execute()
            .await
            .unwrap();
        let held = format!("UPDATE billing_links SET places_held = {MAX_OPEN_PER_LINK} - 1");
        tx.query(held).execute().await.unwrap();
        tx.commit().await.unwrap();

        let visit = async |network: &str| {
            let visitor = Visitor {
                network: network.into(),
                replaces: None,
            };
            school
                .billing
                .pay_link_as(Some(&visitor), &link.id, places(1))
                .await
        };
        visit("a").await.unwrap();
        assert_eq!(code(visit("b").await), "link_crowded");
        // The merchant's own program is no stranger.
        take(&school, &link, 1).await;
        school.pass(minutes(15)).await;
        visit("b").await.unwrap();
    }
);
