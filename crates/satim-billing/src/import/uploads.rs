//! A sheet that has arrived: reading it back, confirming it, and deleting it.
//!
//! Its stage goes from `arriving` to `waiting`, then perhaps to `confirmed`, and to `ended`.

use jiff::Timestamp;
use satim_inbox::{Transaction, retry_on_deadlock};
use satim_payments::Error;
use satim_payments::internal::{Columns, to_json};

use super::job::JOB_KIND;
use super::reading::{OpenSheet, Turn};
use super::record::is_id;
use super::{CheckedSheet, Choices, Import, ImportId, Refusal};
use crate::handle::{Billing, OURS};

pub(super) const PREFIX: &str = "upl_";
const END: &str = "UPDATE billing_uploads SET stage = 'ended', file_name = NULL, choices = NULL";
const UNCONFIRMED: &str = "stage IN ('arriving', 'waiting')";

/// A sheet in the database, or what is left of one.
#[non_exhaustive]
pub struct Upload {
    /// `upl_` and 32 hex digits.
    pub id: String,
    /// As the browser gave it, until the file is deleted.
    pub file_name: Option<String>,
    /// The import that it was confirmed for.
    pub import_id: Option<ImportId>,
    /// How it is to be read, from its confirmation until it ends.
    pub(super) choices: Option<Choices>,
    pub(super) expires_at: Timestamp,
    is_waiting: bool,
    size: usize,
}

impl Billing {
    /// An upload that waits for its confirmation, or that has had it.
    ///
    /// # Errors
    /// `not_found`, also after its hour.
    #[doc(hidden)]
    pub async fn upload(&self, id: &str) -> Result<Upload, Error> {
        let is_of_use = |it: &Upload| {
            it.import_id.is_some() || (it.is_waiting && self.payments.now() < it.expires_at)
        };
        let upload = self.any_upload(id).await?.filter(is_of_use);
        upload.ok_or_else(|| Error::not_found("upload"))
    }

    pub(super) async fn any_upload(&self, id: &str) -> Result<Option<Upload>, Error> {
        if !is_id(PREFIX, id) {
            return Ok(None);
        }
        let sql = format!("SELECT * FROM billing_uploads WHERE {OURS} AND id = $3");
        let Some(row) = self.database().scoped(sql).bind(id).optional().await? else {
            return Ok(None);
        };
        Ok(Some(Upload {
            id: id.into(),
            file_name: row.get("file_name")?,
            import_id: row.parsed_option("import_id")?,
            choices: row.json("choices")?,
            expires_at: row.get("expires_at")?,
            is_waiting: row.get::<String>("stage")? == "waiting",
            size: row.get::<u32>("size")? as usize,
        }))
    }

    /// As [`check_sheet`](Self::check_sheet).
    ///
    /// # Errors
    /// Also `not_found`, if the file has been deleted.
    #[doc(hidden)]
    pub async fn check_upload(
        &self,
        upload: &Upload,
        choices: Choices,
    ) -> Result<CheckedSheet, Refusal> {
        self.check(self.open_upload(upload, choices).await?).await
    }

    /// Its bytes come into memory only once it is their turn.
    pub(super) async fn open_upload(
        &self,
        upload: &Upload,
        choices: Choices,
    ) -> Result<OpenSheet, Refusal> {
        let turn = Turn::for_size(upload.size).await?;
        OpenSheet::read(Some(turn), self.bytes_of(upload).await?, choices).await
    }

    async fn bytes_of(&self, upload: &Upload) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::with_capacity(upload.size);
        while bytes.len() < upload.size {
            let sql = format!(
                "SELECT bytes FROM billing_upload_pieces WHERE {OURS} AND upload_id = $3 AND start = $4"
            );
            let query = self.database().scoped(sql).bind(&upload.id);
            let piece = query.bind(bytes.len() as i64).optional().await?;
            let piece = piece.ok_or_else(|| Error::not_found("upload"))?;
            bytes.extend(piece.get::<Vec<u8>>("bytes")?);
        }
        Ok(bytes)
    }

    /// Has a job [import](Self::import) what [`check_upload`](Self::check_upload) gave. Repeating
    /// it gives the same import. Gives none, and deletes the file, if there is nothing to do.
    ///
    /// # Errors
    /// As [`import`](Self::import), and `not_found`.
    #[doc(hidden)]
    pub async fn confirm_upload(
        &self,
        upload: &Upload,
        sheet: &CheckedSheet,
        name: Option<&str>,
    ) -> Result<Option<Import>, Error> {
        let id = upload.id.as_str();
        let import = retry_on_deadlock(|| self.confirm(id, sheet, name)).await?;
        let Some(import) = import else {
            self.discard_upload(id).await?;
            return Ok(None);
        };
        Ok(Some(self.find_import(&import).await?))
    }

    async fn confirm(
        &self,
        id: &str,
        sheet: &CheckedSheet,
        name: Option<&str>,
    ) -> Result<Option<ImportId>, Error> {
        let mut tx = self.database().begin().await?;
        let sql = format!(
            "SELECT import_id FROM billing_uploads
             WHERE {OURS} AND id = $3 AND (stage = 'waiting' OR import_id IS NOT NULL)"
        );
        let row = tx.scoped(sql).bind(id).for_update().optional().await?;
        let row = row.ok_or_else(|| Error::not_found("upload"))?;
        if let Some(earlier) = row.parsed_option("import_id")? {
            return Ok(Some(earlier));
        }
        let Some(import) = self.begin_import(&mut tx, sheet, name).await? else {
            return Ok(None);
        };
        let sql = format!(
            "UPDATE billing_uploads SET stage = 'confirmed', import_id = $4, choices = $5
             WHERE {OURS} AND id = $3"
        );
        let confirm = tx.scoped(sql).bind(id).bind(import.id.as_str());
        let choices = to_json(sheet.open.choices())?;
        confirm.bind(choices).execute().await?;
        tx.wake(JOB_KIND, id).await?;
        tx.commit().await?;
        Ok(Some(import.id))
    }

    /// Deletes an upload, unless it has been confirmed.
    #[doc(hidden)]
    pub async fn discard_upload(&self, id: &str) -> Result<(), Error> {
        match self.end_upload(id, UNCONFIRMED).await? {
            true => self.delete_pieces(id).await,
            false => Ok(()),
        }
    }

    /// Deletes the uploads, for an erasure: any of them may name the person. Only one whose import
    /// is still running stays, until that ends.
    #[doc(hidden)]
    pub async fn discard_uploads(&self, tx: &mut Transaction) -> Result<(), Error> {
        let sql = format!(
            "{END} WHERE {OURS} AND stage <> 'ended' AND NOT EXISTS (
                SELECT 1 FROM billing_imports WHERE {OURS}
                    AND billing_imports.id = billing_uploads.import_id AND finished_at IS NULL)"
        );
        tx.scoped(sql).execute().await?;
        let sql = format!(
            "DELETE FROM billing_upload_pieces WHERE {OURS}
             AND upload_id IN (SELECT id FROM billing_uploads WHERE {OURS} AND stage = 'ended')"
        );
        tx.scoped(sql).execute().await?;
        Ok(())
    }

    /// Deletes the file of a confirmed upload.
    pub(super) async fn release_upload(&self, id: &str) -> Result<(), Error> {
        self.end_upload(id, "stage = 'confirmed'").await?;
        self.delete_pieces(id).await
    }

    /// Deletes all that is left of an upload. False if it has just been confirmed.
    pub(super) async fn forget_upload(&self, id: &str) -> Result<bool, Error> {
        if !self.end_upload(id, "stage <> 'confirmed'").await? {
            return Ok(false);
        }
        self.delete_pieces(id).await?;
        let sql = format!("DELETE FROM billing_uploads WHERE {OURS} AND id = $3");
        self.write(sql, id).await?;
        Ok(true)
    }

    async fn end_upload(&self, id: &str, condition: &str) -> Result<bool, Error> {
        let sql = format!("{END} WHERE {OURS} AND id = $3 AND {condition}");
        self.write(sql, id).await
    }

    /// One at a time, as they were written.
    async fn delete_pieces(&self, id: &str) -> Result<(), Error> {
        let pieces = format!("FROM billing_upload_pieces WHERE {OURS} AND upload_id = $3");
        let sql = format!("DELETE {pieces} AND start = (SELECT MIN(start) {pieces})");
        while self.write(sql.clone(), id).await? {}
        Ok(())
    }

    /// Gives whether it changed a row.
    async fn write(&self, sql: String, id: &str) -> Result<bool, Error> {
        let mut tx = self.database().begin().await?;
        let changed = tx.scoped(sql).bind(id).execute().await?;
        tx.commit().await?;
        Ok(changed > 0)
    }
}
