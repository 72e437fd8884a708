//! The jobs on the real store, with a clock and workers that move only when a test moves them.

use std::num::NonZeroU32;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use satim::{Client, Credentials, Environment};
use satim_billing::{BillChanges, BillId, NewBill, Repeat, Settlement};
use satim_inbox::{Clock, Outbox, Scope};
use satim_payments::Payments;
use tempfile::TempDir;
use testkit::{TestDatabase, on_both_engines};

use super::mails::Lane;
use super::*;
use crate::notices::mail::Transport;
use crate::settings::MailRoute;
use crate::text::i18n::{Overrides, Texts};

struct School {
    database: Database,
    billing: Billing,
    outbox: TempDir,
    per_minute: u32,
}

/// `01 09:00` is nine in the morning of 1 March 2027, in Algiers.
fn march(time: &str) -> Timestamp {
    format!("2027-03-{time}:00+01:00").parse().unwrap()
}

impl School {
    async fn open(database: &TestDatabase) -> Self {
        let scope = Scope::new("school", satim_inbox::Environment::Test).unwrap();
        let database = Database::open(database.url(), scope).await.unwrap();
        Self::on(
            database.with_clock(Clock::manual(march("01 09:00"))),
            "[-3, 1, 7]",
        )
        .await
    }

    async fn on(database: Database, remind_days: &str) -> Self {
        crate::service::tables::migrate(&database).await.unwrap();
        let insert = "INSERT INTO server_preferences (app, environment, send_receipts, remind_days) VALUES ($1, $2, FALSE, $3)";
        database
            .scoped(insert)
            .bind(remind_days)
            .execute()
            .await
            .unwrap();
        // No payment is made, so nothing calls the gateway.
        let credentials = Credentials::new("school", "password", "E000000001").unwrap();
        let client = Client::builder(Environment::Test, credentials)
            .base_url("http://127.0.0.1/payment/rest/");
        let payments = Payments::builder(client.build().unwrap(), "https://pay.example.dz");
        let payments = payments.open(Outbox::new(database.clone())).await.unwrap();
        Self {
            billing: Billing::open(payments).await.unwrap(),
            outbox: TempDir::new().unwrap(),
            per_minute: 60_000_000,
            database,
        }
    }

    fn worker(&self, line: &Database) -> Worker {
        let settings = Mail {
            from: "school@example.dz".parse().unwrap(),
            route: MailRoute::Directory(self.outbox.path().into()),
            per_minute: NonZeroU32::new(self.per_minute).unwrap(),
        };
        let sender = Sender {
            line: line.clone(),
            billing: self.billing.clone(),
            texts: Texts::load("School", &Overrides::default()).unwrap(),
            post: Some((
                settings,
                Arc::new(Transport::Directory(self.outbox.path().into())),
            )),
        };
        register(Worker::new(self.database.clone()), sender).unwrap()
    }

    /// It is due on 10 March, and its customer's address begins with its reference.
    async fn bill(&self, reference: &str, repeat: Option<Repeat>) -> BillId {
        let mut new = NewBill::new(reference, "1500".parse().unwrap());
        new.customer.email = Some(format!("{reference}@example.dz"));
        (new.due_on, new.repeat) = ("2027-03-10".parse().ok(), repeat);
        self.billing.create_bill(new).await.unwrap().bill.id
    }

    async fn ask(&self, lane: Lane, bill: &BillId) {
        let mut tx = self.database.begin().await.unwrap();
        mails::ask(&mut tx, lane, &[(bill.clone(), None)])
            .await
            .unwrap();
        tx.commit().await.unwrap();
    }

    async fn sent_bill(&self, reference: &str) -> BillId {
        let bill = self.bill(reference, None).await;
        self.ask(Lane::Bulk, &bill).await;
        bill
    }

    fn set_clock(&self, time: &str) {
        let (clock, step) = (
            self.database.clock(),
            march(time).duration_since(self.database.now()),
        );
        match step.is_negative() {
            true => clock.set_back(step.unsigned_abs()),
            false => clock.advance(step.unsigned_abs()),
        }
    }

    /// Has two instances run every job at that time, as after a replay. Gives who got an e-mail.
    async fn at(&self, time: &str) -> String {
        self.set_clock(time);
        for kind in [REMINDERS_JOB, SENDER_JOB] {
            self.database.wake(kind, JOB_KEY).await.unwrap();
        }
        let [one, other] = [(); 2].map(|()| self.worker(&self.database));
        tokio::try_join!(one.run_due(), other.run_due()).unwrap();
        self.recipients()
    }

    /// Empties the folder, so that an e-mail that is written again shows again.
    fn recipients(&self) -> String {
        let files = self
            .outbox
            .path()
            .read_dir()
            .unwrap()
            .map(|it| it.unwrap().path());
        let mut names = Vec::from_iter(files.map(|file| {
            let mail = std::fs::read_to_string(&file).unwrap();
            std::fs::remove_file(file).unwrap();
            let to = mail.lines().find_map(|it| it.strip_prefix("To: ")).unwrap();
            to.replace("@example.dz", "")
        }));
        names.sort();
        names.join(" ")
    }

    async fn run_sql(&self, sql: &'static str) {
        assert!(
            self.database.query(sql).execute().await.unwrap() > 0,
            "{sql}"
        );
    }
}

on_both_engines!(
    async fn b5_each_reminder_goes_once_in_daytime_whatever_the_clock_does(
        database: &TestDatabase,
    ) {
        let school = School::open(database).await;
        school.bill("unsent", None).await;
        school.sent_bill("late").await;
        let (settled, moved) = (
            school.sent_bill("settled").await,
            school.sent_bill("moved").await,
        );
        assert_eq!(school.at("01 23:00").await, "late moved settled");
        assert_eq!(school.at("06 12:00").await, "");
        assert_eq!(school.at("07 07:59").await, "");
        assert_eq!(school.at("07 08:00").await, "late moved settled");
        for time in ["07 15:00", "02 10:00", "07 09:00", "08 09:00"] {
            assert_eq!(school.at(time).await, "", "{time}");
        }

        // These two change after their reminders were queued.
        school.set_clock("11 08:00");
        let reminders = Worker::new(school.database.clone());
        let reminders =
            reminders.register(kind(REMINDERS_JOB).unwrap(), Reminders { has_mail: true });
        assert_eq!(reminders.unwrap().run_due().await.unwrap(), 1);
        school
            .billing
            .settle_bill(&settled, Settlement::default())
            .await
            .unwrap();
        let mut changes = BillChanges::default();
        changes.due_on = Some("2027-03-19".parse().ok());
        school
            .billing
            .correct_bill(&moved, changes, None)
            .await
            .unwrap();
        assert_eq!(school.at("11 20:00").await, "");
        assert_eq!(school.at("12 08:00").await, "late");

        // The three steps that `moved` has missed make one e-mail.
        assert_eq!(school.at("30 10:00").await, "late moved");
        for time in ["17 10:00", "20 10:00", "26 10:00", "31 10:00"] {
            assert_eq!(school.at(time).await, "", "{time}");
        }
    }

    async fn b5_a_restore_sends_nothing_that_may_have_left_since_the_backup(
        database: &TestDatabase,
    ) {
        let school = School::open(database).await;
        school.sent_bill("sent").await;
        let series = school.bill("series", Some(Repeat::Monthly)).await;
        school.ask(Lane::Single, &series).await;
        assert_eq!(school.at("01 09:00").await, "sent series");
        let waiting = school.sent_bill("waiting").await;

        // The backup ends here. By the 31st the lost database had sent a bill, three reminders
        // and the next bill of the series.
        school.set_clock("31 09:00");
        after_restore(&school.database).await.unwrap();
        assert_eq!(school.at("31 10:00").await, "");
        assert_eq!(
            school.billing.bill_summary().await.unwrap().totals.count(),
            4
        );
        school.ask(Lane::Bulk, &waiting).await;
        assert_eq!(school.at("31 11:00").await, "waiting");

        // On 30 April the series has its third bill.
        school
            .database
            .clock()
            .advance(SignedDuration::from_hours(30 * 24).unsigned_abs());
        school.worker(&school.database).run_due().await.unwrap();
        assert_eq!(school.recipients(), "series");
    }

    async fn b5_a_mail_that_a_crash_left_unanswered_goes_once_more_and_no_more(
        database: &TestDatabase,
    ) {
        let school = School::open(database).await;
        let bill = school.sent_bill("parent").await;
        for (recipients, state) in [("parent", State::Sent), ("", State::Unknown)] {
            school
                .run_sql("UPDATE server_bill_mails SET state = 'sending'")
                .await;
            assert_eq!(school.at("01 09:00").await, recipients);
            assert_eq!(
                mails::of_bills(&school.database, &[&bill]).await.unwrap()[0].state,
                state
            );
        }
    }

    async fn merchants_take_turns_at_one_pace_and_one_bill_goes_before_many(
        database: &TestDatabase,
    ) {
        let mut first = School::open(database).await;
        let mut second = School::on(first.database.for_app("club").unwrap(), "[]").await;
        (first.per_minute, second.per_minute) = (1, 1);
        for name in ["a", "b", "c"] {
            first.sent_bill(name).await;
            first
                .database
                .clock()
                .advance(std::time::Duration::from_millis(1));
        }
        second.sent_bill("club").await;
        let minute = async |time: &str| {
            first.set_clock(time);
            for school in [&first, &second] {
                school.worker(&first.database).run_due().await.unwrap();
            }
            first.recipients() + &second.recipients()
        };
        assert_eq!(minute("01 09:01").await, "a");
        first
            .ask(Lane::Single, &first.bill("urgent", None).await)
            .await;
        assert_eq!(minute("01 09:01").await, "");
        for (time, name) in [
            ("01 09:02", "urgent"),
            ("01 09:03", "club"),
            ("01 09:04", "b"),
        ] {
            assert_eq!(minute(time).await, name, "{time}");
        }
        // A long stop is not made up for.
        first.sent_bill("d").await;
        assert_eq!(minute("02 09:00").await, "c");
    }
);
