//! Erasing a customer who has bills (B4).

use satim_billing::{BillChanges, BillStatus, NewBill, Repeat};
use satim_payments::CustomerDetails;
use testkit::{TestDatabase, on_both_engines};

use crate::school::{School, code, dinars, minutes};

async fn customers(school: &School) -> Vec<String> {
    let (all, _) = school.payments.find_customers("", None, 100).await.unwrap();
    Vec::from_iter(all.into_iter().flat_map(|it| it.details.email))
}

on_both_engines!(
    async fn b4_an_erased_bill_takes_its_earlier_customer_along_and_stays_payable(
        database: &TestDatabase,
    ) {
        let school = School::open(database).await;
        let (billing, bill) = (&school.billing, school.bill("mistyped").await);
        school.bill("other").await;
        let first = billing.pay_bill(&bill.id).await.unwrap().payment;
        let mut corrected = CustomerDetails::default();
        corrected.email = Some("correct@example.dz".into());
        let mut changes = BillChanges::default();
        (changes.customer, changes.description) = (Some(corrected), Some("Cantine".into()));
        let bill = school
            .attend(billing.correct_bill(&bill.id, changes, None))
            .await
            .unwrap();
        let customer = bill.customer_id.as_ref().unwrap();
        assert_eq!(customers(&school).await.len(), 3);

        assert_eq!(
            code(school.payments.erase_customer(customer, None).await),
            "invalid_field"
        );
        billing.erase_customer(customer, None).await.unwrap();
        assert_eq!(customers(&school).await, ["other@example.dz"]);
        assert_eq!(
            school.payments.get(&first.id).await.unwrap().customer_id,
            None
        );

        let next = school
            .attend(billing.pay_bill(&bill.id))
            .await
            .unwrap()
            .payment;
        let paid = school.pay(&next.id).await;
        assert_eq!((paid.customer_id, paid.description), (None, None));
        let bill = billing.bill(&bill.id).await.unwrap();
        assert_eq!((bill.status, bill.description), (BillStatus::Paid, None));
    }

    async fn b4_the_period_spares_what_is_open_or_has_changed_since(database: &TestDatabase) {
        let school = School::open(database).await;
        let (billing, payments) = (&school.billing, &school.payments);
        let mut paid = Vec::new();
        for reference in ["old", "refunded"] {
            let bill = school.bill(reference).await;
            let payment = billing.pay_bill(&bill.id).await.unwrap().payment;
            paid.push(school.pay(&payment.id).await);
        }
        let (open, void) = (school.bill("open").await, school.bill("void").await);
        let mut yearly = NewBill::new("yearly", dinars(1000));
        yearly.customer.email = Some("yearly@example.dz".into());
        (yearly.repeat, yearly.due_on) = (Some(Repeat::Yearly), Some(billing.today()));
        let yearly = billing.create_bill(yearly).await.unwrap().bill;
        billing
            .settle_bill(&yearly.id, Default::default())
            .await
            .unwrap();
        school.skip(minutes(40 * 24 * 60));
        billing.void_bill(&void.id, None).await.unwrap();
        let refund = payments.refund(&paid[1].id, satim_payments::NewOperation::new("return-1"));
        school.attend(refund).await.unwrap();

        let before = payments.now() - minutes(31 * 24 * 60);
        billing.erase_ended_bills(before, "").await.unwrap();
        payments.erase_ended_payments(before, "").await.unwrap();
        payments.release_unused_customers(before, "").await.unwrap();
        let mut kept = customers(&school).await;
        kept.sort();
        assert_eq!(
            kept,
            [
                "open@example.dz",
                "refunded@example.dz",
                "void@example.dz",
                "yearly@example.dz"
            ]
        );
        assert_eq!(billing.bill(&open.id).await.unwrap(), open);
        assert!(payments.get(&paid[0].id).await.unwrap().erased_at.is_some());
    }
);
