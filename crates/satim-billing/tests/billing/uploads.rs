//! An uploaded file is kept for as long as it is needed, and no longer.

use satim_billing::import::{Choices, Import, ImportStatus, Upload};
use satim_billing::limits::MAX_UPLOADS;
use testkit::{TestDatabase, on_both_engines};

use crate::imports::sheet;
use crate::school::{School, minutes};

impl School {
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
}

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
