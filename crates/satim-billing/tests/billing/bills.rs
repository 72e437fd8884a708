//! A bill and its payments.

use futures_util::future::join_all;
use satim_billing::{Bill, BillChanges, BillStatus, NewBill, Settlement};
use satim_payments::{NewPayment, Payment, Resolution, ReviewReason, Status};
use satim_simulator::cards;
use testkit::TestDatabase;

use crate::school::{School, code, dinars, minutes};

async fn begin(school: &School, bill: &Bill) -> Payment {
    school
        .attend(school.billing.pay_bill(&bill.id))
        .await
        .unwrap()
        .payment
}

async fn status(school: &School, bill: &Bill) -> BillStatus {
    school.billing.bill(&bill.id).await.unwrap().status
}

testkit::on_both_engines!(
    async fn b3_a_bill_has_one_open_payment_however_many_ask(database: &TestDatabase) {
        let school = School::open(database).await;
        let bill = school.bill("0012").await;
        let answers = join_all((0..8).map(|_| school.billing.pay_bill(&bill.id))).await;
        let answers = Vec::from_iter(answers.into_iter().map(Result::unwrap));
        let first = &answers[0].payment;
        assert!(answers.iter().all(|it| it.payment.id == first.id));
        assert_eq!(
            (&first.customer_id, first.bill_id.as_ref()),
            (&bill.customer_id, Some(&bill.id))
        );

        school.skip(minutes(40 * 24 * 60));
        school.work().await;
        let second = begin(&school, &bill).await;
        assert_ne!(second.id, first.id);
        let paid = school.pay(&second.id).await;
        let bill = school.billing.bill(&bill.id).await.unwrap();
        assert_eq!(
            (bill.status, bill.amount_paid),
            (BillStatus::Paid, paid.balance())
        );
        assert_eq!(
            code(school.billing.pay_bill(&bill.id).await),
            "bill_not_open"
        );
        assert_eq!(
            code(school.billing.void_bill(&bill.id, None).await),
            "bill_not_open"
        );
    }

    async fn b3_money_for_a_settled_or_void_bill_is_a_review(database: &TestDatabase) {
        let school = School::open(database).await;
        school.leave_pages_open();
        for closed in [BillStatus::Settled, BillStatus::Void] {
            let bill = school.bill(&closed.to_string()).await;
            let payment = begin(&school, &bill).await;
            let order = school.click(&payment.id).await;
            let closing = async {
                match closed {
                    BillStatus::Void => school.billing.void_bill(&bill.id, None).await,
                    _ => {
                        school
                            .billing
                            .settle_bill(&bill.id, Settlement::default())
                            .await
                    }
                }
            };
            school.attend(closing).await.unwrap();

            let late = school.pay_on(&payment.id, &order).await;
            let review = late.review().unwrap();
            assert_eq!(
                (late.status, review.reason),
                (Status::Cancelled, ReviewReason::LatePayment)
            );
            let accept = school
                .payments
                .close_review(&review.id, Resolution::Accept, "ops", None);
            school.attend(accept).await.unwrap();
            assert_eq!(status(&school, &bill).await, closed);
        }
    }

    async fn b3_settling_races_with_paying_and_one_of_them_wins(database: &TestDatabase) {
        let school = School::open(database).await;
        for round in 0..10 {
            let bill = school.bill(&format!("race-{round}")).await;
            let payment = begin(&school, &bill).await;
            school
                .gateway
                .pay(&school.click(&payment.id).await, cards::ACCEPTED)
                .unwrap();
            let settled = school
                .attend(school.billing.settle_bill(&bill.id, Settlement::default()))
                .await;
            school.pass(minutes(5)).await;
            let payment = school.payments.get(&payment.id).await.unwrap();
            let seen = (
                status(&school, &bill).await,
                payment.status,
                payment.review().is_some(),
            );
            match settled {
                Ok(_) => assert_eq!(seen, (BillStatus::Settled, Status::Cancelled, true)),
                Err(_) => assert_eq!(seen, (BillStatus::Paid, Status::Paid, false)),
            }
        }
    }

    async fn a_corrected_bill_takes_no_payment_while_the_old_amount_is_in_review(
        database: &TestDatabase,
    ) {
        let school = School::open(database).await;
        school.leave_pages_open();
        let bill = school.bill("0012").await;
        let old = begin(&school, &bill).await;
        let order = school.click(&old.id).await;
        let mut changes = BillChanges::default();
        changes.amount = Some(dinars(800));
        let corrected = school
            .attend(school.billing.correct_bill(&bill.id, changes, None))
            .await;
        assert_eq!(corrected.unwrap().url, bill.url);
        assert!(
            !school
                .billing
                .create_bill(like(&bill, 1000))
                .await
                .unwrap()
                .is_new
        );
        assert_eq!(
            code(school.billing.create_bill(like(&bill, 900)).await),
            "reference_in_use"
        );

        let review = school
            .pay_on(&old.id, &order)
            .await
            .review()
            .unwrap()
            .id
            .clone();
        assert_eq!(
            code(school.billing.pay_bill(&bill.id).await),
            "payment_in_review"
        );
        let refund = school
            .payments
            .close_review(&review, Resolution::Refund, "ops", None);
        school.attend(refund).await.unwrap();
        assert_eq!(begin(&school, &bill).await.amount, dinars(800));
    }
);

fn like(bill: &Bill, amount: u64) -> NewBill {
    let mut new = NewBill::new(&bill.reference, dinars(amount));
    new.customer.email = Some(format!("{}@example.dz", bill.reference));
    new
}

#[tokio::test]
async fn a_shop_s_own_payment_pays_no_bill_unless_it_has_both_its_reference_and_its_amount() {
    let database = TestDatabase::sqlite();
    let school = School::open(&database).await;
    let bill = school.bill("0012").await;
    for (reference, amount) in [
        (bill.reference.clone(), bill.amount),
        (bill.payment_reference(), dinars(700)),
    ] {
        let own = school.payments.create(NewPayment::new(reference, amount));
        school.pay(&own.await.unwrap().payment.id).await;
    }
    assert_eq!(status(&school, &bill).await, BillStatus::Open);
    assert_eq!(
        code(school.billing.pay_bill(&bill.id).await),
        "reference_in_use"
    );
}

testkit::on_both_engines!(
    async fn b3_a_bill_that_is_made_again_knows_the_payment_that_outlived_it(
        database: &TestDatabase,
    ) {
        let school = School::open(database).await;
        // As a recovery rebuilds them: with a bill's reference, and no bill.
        let found = async |reference: &str, amount| {
            let new = NewPayment::new(format!("bill:{reference}"), dinars(amount));
            school.payments.create(new).await.unwrap().payment.id
        };
        let (paid, open, other) = (
            found("paid", 1000).await,
            found("open", 1000).await,
            found("other", 700).await,
        );
        school.pay(&paid).await;
        school.pay(&other).await;

        let bill = school.bill("paid").await;
        assert_eq!(
            (bill.status, bill.payment_id),
            (BillStatus::Paid, Some(paid))
        );

        let bill = school.bill("open").await;
        assert_eq!(begin(&school, &bill).await.id, open);
        school.pay(&open).await;
        assert_eq!(status(&school, &bill).await, BillStatus::Paid);

        let bill = school.bill("other").await;
        assert_eq!(bill.status, BillStatus::Open);
        assert_eq!(
            code(school.billing.pay_bill(&bill.id).await),
            "reference_in_use"
        );
    }
);
