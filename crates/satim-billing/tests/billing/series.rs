//! Repeating bills (B5, B6).

use std::time::Duration;

use jiff::Timestamp;
use satim_billing::{Bill, BillAction, BillChanges, BillFilter, Billing, NewBill, Repeat};
use satim_inbox::{Outbox, Worker};
use testkit::{TestDatabase, on_both_engines};

use crate::school::{School, code, dinars, payments_of};

fn monthly(reference: &str, due_on: &str) -> NewBill {
    let mut new = NewBill::new(reference, dinars(1000));
    new.customer.name = Some("Pupil A".into());
    (new.due_on, new.repeat) = (due_on.parse().ok(), Some(Repeat::Monthly));
    new
}

fn worker_of(billing: &Billing) -> Worker {
    let worker = Worker::new(billing.payments().database().clone());
    billing.register_series_job(worker).unwrap()
}

impl School {
    async fn begin(&self, new: NewBill) -> Bill {
        self.billing.create_bill(new).await.unwrap().bill
    }

    /// Moves on to noon of that day, and runs what is due.
    async fn reach(&self, day: &str) {
        let noon: Timestamp = format!("{day}T12:00:00+01:00").parse().unwrap();
        self.skip(noon.duration_since(self.database.now()).try_into().unwrap());
        worker_of(&self.billing).run_due().await.unwrap();
    }

    /// Oldest first.
    async fn series(&self, first: &Bill) -> Vec<Bill> {
        let mut filter = BillFilter::default();
        filter.series_id = Some(first.id.clone());
        let newest_first = self.billing.bills(&filter, None, 100).await.unwrap().items;
        newest_first.into_iter().rev().collect()
    }

    async fn due_dates(&self, first: &Bill) -> String {
        let dates = self
            .series(first)
            .await
            .into_iter()
            .flat_map(|it| it.due_on);
        Vec::from_iter(dates.map(|it| it.to_string())).join(" ")
    }

    async fn run_sql(&self, sql: &'static str, bill: &Bill) {
        let changed = self
            .database
            .query(sql)
            .bind(bill.id.as_str())
            .execute()
            .await;
        assert_eq!(changed.unwrap(), 1);
    }

    async fn replay(&self, first: &Bill) {
        self.database
            .wake("bill-series", first.id.as_str())
            .await
            .unwrap();
        let [one, other] = [(); 2].map(|()| worker_of(&self.billing));
        tokio::try_join!(one.run_due(), other.run_due()).unwrap();
    }
}

on_both_engines!(
    async fn b6_each_bill_comes_ten_days_ahead_and_copies_the_latest(database: &TestDatabase) {
        let school = School::open(database).await;
        let first = school.begin(monthly("0012", "2027-03-31")).await;
        school.reach("2027-04-19").await;
        assert_eq!(school.series(&first).await.len(), 1);
        school.reach("2027-04-20").await;

        let second = school.series(&first).await.remove(1);
        assert_eq!(second.reference, "0012-2027-04");
        assert_eq!(
            (&second.customer_id, &second.payment_id),
            (&first.customer_id, &None)
        );
        assert_ne!(second.url, first.url);
        let mut changes = BillChanges::default();
        (changes.amount, changes.due_on) = (Some(dinars(1200)), Some("2027-05-02".parse().ok()));
        school
            .billing
            .correct_bill(&second.id, changes, None)
            .await
            .unwrap();
        school.billing.void_bill(&second.id, None).await.unwrap();
        school.reach("2027-05-21").await;

        assert_eq!(
            school.due_dates(&first).await,
            "2027-03-31 2027-05-02 2027-05-31"
        );
        let series = school.series(&first).await;
        assert_eq!(series[2].amount, dinars(1200));
        let next = Vec::from_iter(series.iter().map(|it| it.next_due_on));
        assert_eq!(next, [None, None, "2027-06-30".parse().ok()]);
        assert!(school.billing.bill_by_token(&series[2].token).await.is_ok());
    }
);

on_both_engines!(
    async fn b5_a_replay_or_a_restore_makes_no_second_bill(database: &TestDatabase) {
        let school = School::open(database).await;
        let first = school.begin(monthly("0012", "2027-03-05")).await;
        school.reach("2027-03-27").await;
        let made = school.series(&first).await;
        school.replay(&first).await;
        assert_eq!((made.len(), &school.series(&first).await), (2, &made));

        // As a backup from before the second bill has it.
        school
            .run_sql("DELETE FROM billing_bills WHERE id = $1", &made[1])
            .await;
        let rewind = "UPDATE billing_bills SET next_due_on = '2027-04-05' WHERE id = $1";
        school.run_sql(rewind, &first).await;
        school.replay(&first).await;
        let again = school.series(&first).await;
        assert_eq!(again.len(), 2);
        assert_eq!(
            (&again[1].reference, &again[1].url),
            (&made[1].reference, &made[1].url)
        );
    }
);

on_both_engines!(
    async fn any_of_its_bills_stops_a_series_and_so_does_an_erasure(database: &TestDatabase) {
        let school = School::open(database).await;
        let stopped = school.begin(monthly("stopped", "2027-03-05")).await;
        let erased = school.begin(monthly("erased", "2027-03-05")).await;
        school.reach("2027-03-27").await;
        let stop = async |bill: &Bill, seen| {
            school
                .billing
                .change_bill(&bill.id, BillAction::Stop, None, seen)
                .await
        };
        assert_eq!(
            code(stop(&stopped, Some(stopped.version)).await),
            "bill_changed"
        );
        assert_eq!(
            stop(&stopped, None).await.unwrap(),
            stop(&stopped, None).await.unwrap()
        );
        assert_eq!(
            code(stop(&school.bill("once").await, None).await),
            "bill_not_repeating"
        );
        let latest = school.series(&erased).await.remove(1);
        school
            .run_sql(
                "UPDATE billing_bills SET erased_at = 1 WHERE id = $1",
                &latest,
            )
            .await;
        school.reach("2027-06-01").await;

        for first in [&stopped, &erased] {
            assert_eq!(school.due_dates(first).await, "2027-03-05 2027-04-05");
            let series = school.series(first).await;
            assert!(
                series
                    .iter()
                    .all(|it| it.repeat.is_none() && it.next_due_on.is_none())
            );
        }
        // The request that began it does not begin it again.
        assert_eq!(
            school.begin(monthly("stopped", "2027-03-05")).await.repeat,
            None
        );
    }
);

#[tokio::test]
async fn a_series_catches_up_by_three_bills_at_most() {
    let database = TestDatabase::sqlite();
    let school = School::open(&database).await;
    let first = school.begin(monthly("0012", "2024-10-31")).await;
    school.reach("2027-03-01").await;
    let caught_up = "2024-10-31 2026-12-31 2027-01-31 2027-02-28";
    assert_eq!(school.due_dates(&first).await, caught_up);
    school.reach("2037-03-01").await;
    let after_a_jump = format!("{caught_up} 2036-12-31 2037-01-31 2037-02-28");
    assert_eq!(school.due_dates(&first).await, after_a_jump);

    let clock = satim_inbox::Clock::manual("2027-03-25T08:00:00Z".parse().unwrap());
    let school = School::on(school.database.with_clock(clock), school.gateway).await;
    school.replay(&first).await;
    let series = school.series(&first).await;
    let latest = series.iter().find(|it| it.next_due_on.is_some()).unwrap();
    assert_eq!((series.len(), &*latest.reference), (8, "0012-2027-03"));
}

#[tokio::test]
async fn it_counts_from_today_or_from_a_first_date_that_was_corrected() {
    let database = TestDatabase::sqlite();
    let school = School::open(&database).await;
    let undated = school.begin(monthly("undated", "")).await;
    let mistyped = school.begin(monthly("mistyped", "2028-03-10")).await;
    let mut changes = BillChanges::default();
    changes.due_on = Some("2027-03-10".parse().ok());
    school
        .billing
        .correct_bill(&mistyped.id, changes, None)
        .await
        .unwrap();
    school.reach("2027-04-01").await;
    assert_eq!(school.due_dates(&undated).await, "2027-04-01");
    assert_eq!(school.due_dates(&mistyped).await, "2027-03-10 2027-04-10");
    assert_eq!(school.begin(monthly("undated", "")).await.id, undated.id);
}

#[tokio::test]
async fn a_bill_under_the_next_reference_joins_the_series_only_if_it_is_the_same_debt() {
    let database = TestDatabase::sqlite();
    let school = School::open(&database).await;
    let first = school.begin(monthly("0012", "2027-03-05")).await;
    let mut by_hand = monthly("0012-2027-04", "2027-04-07");
    by_hand.repeat = None;
    let same = school.begin(by_hand).await;
    let other = school.bill("0012-2027-05").await;
    school.reach("2027-05-01").await;

    let series = school.series(&first).await;
    assert_eq!(series.len(), 3);
    assert!(series.iter().any(|it| it.id == same.id));
    assert!(series[2].reference.starts_with("0012-2027-05-"));
    assert_eq!(school.billing.bill(&other.id).await.unwrap(), other);
}

#[tokio::test]
async fn m8_the_series_of_a_suspended_merchant_wait() {
    let database = TestDatabase::sqlite();
    let school = School::open(&database).await;
    let first = school.begin(monthly("0012", "2027-02-05")).await;
    let suspended = payments_of(&school.gateway).suspended(true);
    let suspended = suspended
        .open(Outbox::new(school.database.clone()))
        .await
        .unwrap();
    let suspended = Billing::open(suspended).await.unwrap();
    worker_of(&suspended).run_due().await.unwrap();
    assert_eq!(school.due_dates(&first).await, "2027-02-05");

    school.skip(Duration::from_secs(3600));
    school.reach("2027-03-01").await;
    assert_eq!(school.due_dates(&first).await, "2027-02-05 2027-03-05");
}
