//! Sheets become bills once, whatever happens on the way.

use std::cell::Cell;

use satim_billing::import::{CheckedSheet, Choices, Import, ImportStatus, Upload};
use satim_billing::limits::MAX_UPLOADS;
use satim_billing::sheet::{Cause, Role};
use satim_billing::{Bill, BillChanges, BillFilter, NewBill};
use testkit::{TestDatabase, on_both_engines};

use crate::school::{School, code, dinars, minutes};

/// Row `n + 1` is the bill `R{n}`, of 1000 dinars.
fn sheet(bills: u32) -> String {
    let rows = (1..=bills).map(|it| format!("R{it};Famille {it};r{it}@example.dz;1000\n"));
    format!("Référence;Nom;E-mail;Montant\n{}", String::from_iter(rows))
}

impl School {
    async fn checked(&self, sheet: &str) -> CheckedSheet {
        let checking = self.billing.check_sheet(sheet.into(), Choices::default());
        checking.await.unwrap()
    }

    async fn import(&self, sheet: &str) -> Option<Import> {
        let sheet = self.checked(sheet).await;
        let imported = self.billing.import(&sheet, None, |_| {}).await.unwrap();
        imported.map(|it| it.import)
    }

    async fn upload(&self, sheet: &str) -> Upload {
        let name = Some("C:\\Famille\\liste\u{202e}vsc.csv");
        let mut uploading = self.billing.begin_upload(name).await.unwrap();
        uploading.write(sheet.as_bytes()).await.unwrap();
        uploading.finish().await.unwrap();
        self.billing.upload(uploading.id()).await.unwrap()
    }

    async fn confirm(&self, upload: &Upload) -> Import {
        let sheet = self.billing.check_upload(upload, Choices::default()).await;
        let sheet = sheet.unwrap();
        let import = self.billing.confirm_upload(upload, &sheet, None).await;
        import.unwrap().unwrap()
    }

    async fn attend_to_uploads(&self) {
        let worker = satim_inbox::Worker::new(self.database.clone());
        let worker = self.billing.register_import_job(worker).unwrap();
        worker.run_due().await.unwrap();
    }

    async fn rows_in(&self, table: &str) -> u32 {
        let count = self
            .database
            .query(format!("SELECT COUNT(*) AS n FROM {table}"));
        count.one().await.unwrap().get("n").unwrap()
    }

    /// Of imports, bills and customers.
    async fn stored(&self) -> [u32; 3] {
        [
            self.rows_in("billing_imports").await,
            self.rows_in("billing_bills").await,
            self.rows_in("pay_customers").await,
        ]
    }

    async fn bill_named(&self, reference: &str) -> Bill {
        let mut filter = BillFilter::default();
        filter.reference = Some(reference.into());
        let mut found = self.billing.bills(&filter, None, 1).await.unwrap();
        found.items.remove(0)
    }
}

on_both_engines!(
    async fn one_bad_row_stops_the_whole_sheet_and_every_bad_row_is_named(database: &TestDatabase) {
        let school = School::open(database).await;
        let taken = NewBill::new("R600", dinars(70));
        school.billing.create_bill(taken).await.unwrap();
        let sheet = sheet(600) + "X1;;;beaucoup\nX2;;;100,50\n";

        let sheet = school.checked(&sheet).await;
        let errors = &sheet.report.errors;
        assert_eq!(
            Vec::from_iter(errors.iter().map(|it| it.row)),
            [601, 602, 603]
        );
        assert_eq!(errors[0].cause, Cause::ReferenceInUse { field: "amount" });
        assert_eq!(errors[2].cause, Cause::AmountNotAccepted);
        let refused = school.billing.import(&sheet, None, |_| {}).await;
        assert_eq!(code(refused), "invalid_field");
        assert_eq!(school.stored().await, [0, 1, 0]);
    }
);

on_both_engines!(
    async fn the_same_sheet_changes_nothing_and_a_longer_one_adds_its_new_rows(
        database: &TestDatabase,
    ) {
        let school = School::open(database).await;
        let first = school.import(&sheet(4)).await.unwrap();
        assert_eq!((first.status, first.created), (ImportStatus::Done, 4));

        let paid = school.bill_named("R1").await;
        assert_eq!(paid.import_id.as_deref(), Some(first.id.as_str()));
        let payment = school.billing.pay_bill(&paid.id).await.unwrap().payment;
        school.pay(&payment.id).await;
        let (corrected, mut changes) = (school.bill_named("R2").await, BillChanges::default());
        changes.amount = Some(dinars(800));
        let correction = school.billing.correct_bill(&corrected.id, changes, None);
        correction.await.unwrap();
        for erasure in [
            "DELETE FROM pay_customers WHERE email = 'r3@example.dz'",
            "UPDATE billing_bills SET customer_id = NULL, first_terms = NULL, erased_at = 1 WHERE reference = 'R3'",
        ] {
            assert_eq!(school.database.query(erasure).execute().await.unwrap(), 1);
        }

        assert_eq!(school.import(&sheet(4)).await, None);
        assert_eq!(school.stored().await, [1, 4, 3]);
        assert_eq!(school.bill_named("R2").await.amount, dinars(800));
        let longer = school.import(&sheet(6)).await.unwrap();
        assert_eq!((longer.created, longer.unchanged), (2, 4));
        assert_eq!(school.stored().await, [2, 6, 5]);
    }
);

#[tokio::test]
async fn chosen_columns_and_values_are_used_and_need_not_be_chosen_again() {
    let database = TestDatabase::sqlite();
    let school = School::open(&database).await;
    let file = "Référence;Montant;Reste\nA;1000;400\n";
    let mut choices = Choices::default();
    choices.columns = vec![(Role::Amount, "reste".into())];
    let columns_only = choices.clone();
    choices.due_on = Some(jiff::civil::date(2027, 4, 1));
    choices.description = Some("Cantine".into());
    choices.language = Some(satim::Language::Arabic);
    let sheet = school
        .billing
        .check_sheet(file.into(), choices.clone())
        .await;
    let sheet = sheet.unwrap();
    school.billing.import(&sheet, None, |_| {}).await.unwrap();

    let bill = school.bill_named("A").await;
    assert_eq!((bill.amount, bill.due_on), (dinars(400), choices.due_on));
    assert_eq!(
        (bill.description, Some(bill.language)),
        (choices.description, choices.language)
    );
    let again = school.billing.check_sheet(file.into(), columns_only).await;
    assert_eq!(again.unwrap().report.unchanged, 1);
}

on_both_engines!(
    async fn two_imports_of_one_sheet_at_once_make_each_bill_once(database: &TestDatabase) {
        let school = School::open(database).await;
        let sheet = school.checked(&sheet(1100)).await;
        let import = || school.billing.import(&sheet, None, |_| {});
        let (first, second) = tokio::join!(import(), import());
        let (first, second) = (first.unwrap().unwrap(), second.unwrap().unwrap());
        assert_eq!(
            (first.import, first.created + second.created),
            (second.import, 1100)
        );
        assert_eq!(school.stored().await, [1, 1100, 1100]);

        // One that was checked before the others ended finds nothing left, and is not listed.
        assert_eq!(import().await.unwrap().unwrap().import.unchanged, 1100);
        assert_eq!(
            school.billing.imports(None, 10).await.unwrap().items.len(),
            1
        );
    }
);

on_both_engines!(
    async fn a_stopped_import_is_finished_by_the_same_sheet(database: &TestDatabase) {
        let school = School::open(database).await;
        let (checked, created) = (school.checked(&sheet(1100)).await, Cell::new(0));
        let stop = tokio::sync::Notify::new();
        let importing = school.billing.import(&checked, Some("Term"), |import| {
            if created.replace(import.created) < import.created {
                stop.notify_one();
            }
        });
        tokio::select! {
            biased;
            () = stop.notified() => {}
            _ = importing => panic!("it was not stopped"),
        }
        school.skip(minutes(2));
        let stopped = school
            .billing
            .imports(None, 10)
            .await
            .unwrap()
            .items
            .remove(0);
        assert_eq!(
            (stopped.status, stopped.created),
            (ImportStatus::Interrupted, 500)
        );

        let finished = school.import(&sheet(1100)).await.unwrap();
        assert_eq!((finished.id, finished.name), (stopped.id, stopped.name));
        assert_eq!(
            (finished.status, finished.created),
            (ImportStatus::Done, 1100)
        );
        assert_eq!(school.stored().await, [1, 1100, 1100]);
    }
);

on_both_engines!(
    async fn a_bill_that_appears_after_the_check_stays_and_its_row_is_left_out(
        database: &TestDatabase,
    ) {
        let school = School::open(database).await;
        let sheet = school.checked(&sheet(3)).await;
        let same = sheet.report.first_rows[0].bill.clone();
        for bill in [same, NewBill::new("R2", dinars(70))] {
            school.billing.create_bill(bill).await.unwrap();
        }
        let import = school.billing.import(&sheet, None, |_| {}).await;
        let import = import.unwrap().unwrap().import;
        assert_eq!(
            (import.created, import.unchanged, import.skipped),
            (1, 1, 1)
        );
        assert_eq!(import.skipped_rows, [3]);
        assert_eq!(school.bill_named("R2").await.amount, dinars(70));
        assert_eq!(school.stored().await, [1, 3, 2]);
    }
);

on_both_engines!(
    async fn a_file_is_deleted_when_its_import_ends_or_after_an_hour(database: &TestDatabase) {
        let school = School::open(database).await;
        let waiting = school.upload(&sheet(1)).await;
        assert_eq!(waiting.file_name.as_deref(), Some("listevsc.csv"));
        // Its empty rows make it three pieces long.
        let long = sheet(2) + &format!("{}\n", ";".repeat(19)).repeat(30_000) + "Z;;;100\n";
        let confirmed = school.upload(&long).await;
        assert_eq!(school.rows_in("billing_upload_pieces").await, 4);
        let import = school.confirm(&confirmed).await;
        assert_eq!(school.confirm(&confirmed).await.id, import.id);

        school.attend_to_uploads().await;
        assert_eq!(
            school
                .billing
                .find_import(&import.id)
                .await
                .unwrap()
                .created,
            3
        );
        assert_eq!(school.rows_in("billing_upload_pieces").await, 1);
        let left = school.billing.upload(&confirmed.id).await.unwrap();
        assert_eq!((left.file_name, left.import_id), (None, Some(import.id)));

        school.skip(minutes(61));
        assert!(school.billing.upload(&waiting.id).await.is_err());
        school.attend_to_uploads().await;
        assert_eq!(school.rows_in("billing_upload_pieces").await, 0);
        assert_eq!(school.rows_in("billing_uploads").await, 0);
    }
);

on_both_engines!(
    async fn a_confirmed_file_outlives_newer_uploads_an_erasure_and_a_long_outage(
        database: &TestDatabase,
    ) {
        let school = School::open(database).await;
        let import = school.confirm(&school.upload(&sheet(2)).await).await;
        let mut waiting = Vec::new();
        for _ in 0..MAX_UPLOADS {
            school.skip(minutes(1));
            waiting.push(school.upload(&sheet(1)).await);
        }
        assert_eq!(
            school.rows_in("billing_upload_pieces").await,
            MAX_UPLOADS as u32
        );
        assert!(school.billing.upload(&waiting[0].id).await.is_err());
        assert!(school.billing.upload(&waiting[1].id).await.is_ok());

        let mut tx = school.database.begin().await.unwrap();
        school.billing.discard_uploads(&mut tx).await.unwrap();
        tx.commit().await.unwrap();
        assert_eq!(school.rows_in("billing_upload_pieces").await, 1);
        assert!(school.billing.upload(&waiting[1].id).await.is_err());

        school.skip(minutes(600));
        let status = async || school.billing.find_import(&import.id).await.unwrap().status;
        assert_eq!(status().await, ImportStatus::Running);
        school.attend_to_uploads().await;
        assert_eq!(status().await, ImportStatus::Done);
        assert_eq!(school.rows_in("billing_uploads").await, 0);
    }
);

on_both_engines!(
    async fn an_erasure_deletes_the_file_of_an_import_that_has_ended(database: &TestDatabase) {
        let school = School::open(database).await;
        let confirmed = school.confirm(&school.upload(&sheet(2)).await).await;
        assert_eq!(school.import(&sheet(2)).await.unwrap().id, confirmed.id);
        assert_eq!(school.rows_in("billing_upload_pieces").await, 1);

        let mut tx = school.database.begin().await.unwrap();
        school.billing.discard_uploads(&mut tx).await.unwrap();
        tx.commit().await.unwrap();
        assert_eq!(school.rows_in("billing_upload_pieces").await, 0);
    }
);
