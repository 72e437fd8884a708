//! Receiving a sheet into the database, so that any instance can read it.

use jiff::SignedDuration;
use satim_inbox::Priority;
use satim_payments::Error;

use super::job::JOB_KIND;
use super::record::new_id;
use super::uploads::PREFIX;
use crate::handle::{Billing, OURS};
use crate::limits::{MAX_SHEET_BYTES, MAX_UPLOADS};

/// It holds personal details, so it does not wait longer for a confirmation.
const LIFETIME: SignedDuration = SignedDuration::from_hours(1);
/// Each is a transaction of its own, short enough to hold up no payment.
const PIECE_BYTES: usize = 256 * 1024;
const MAX_FILE_NAME_CHARS: usize = 100;

const INSERT: &str = "
    INSERT INTO billing_uploads (app, environment, id, stage, file_name, size, expires_at)
    VALUES ($1, $2, $3, 'arriving', $4, 0, $5)";
const GROW: &str = "
    UPDATE billing_uploads SET size = $4, stage = $5
    WHERE app = $1 AND environment = $2 AND id = $3 AND stage = 'arriving'";
const INSERT_PIECE: &str = "
    INSERT INTO billing_upload_pieces (app, environment, upload_id, start, bytes)
    VALUES ($1, $2, $3, $4, $5)";

/// A sheet that is arriving. One that is abandoned is deleted within the hour.
pub struct Uploading {
    billing: Billing,
    id: String,
    stored: usize,
    piece: Vec<u8>,
}

impl Billing {
    /// Makes room for one more upload. `file_name` is kept only for as long as the file.
    ///
    /// # Errors
    /// `too_many_imports`, `merchant_suspended`.
    #[doc(hidden)]
    pub async fn begin_upload(&self, file_name: Option<&str>) -> Result<Uploading, Error> {
        if self.payments.is_suspended() {
            return Err(Error::suspended());
        }
        let mut tx = self.database().begin().await?;
        let (id, expires_at) = (new_id(PREFIX, tx.now()), tx.now() + LIFETIME);
        let insert = tx.scoped(INSERT).bind(&id).bind(file_name.map(plain_name));
        insert.bind(expires_at).execute().await?;
        tx.schedule(JOB_KIND, &id, expires_at, Priority::Low)
            .await?;
        tx.commit().await?;

        // After the commit, so that uploads which begin together see each other.
        let sql = format!(
            "SELECT id FROM billing_uploads WHERE {OURS} AND stage <> 'ended'
             ORDER BY stage = 'confirmed' DESC, id = $3 DESC, id DESC"
        );
        let kept_first = self.database().scoped(sql).bind(&id).all().await?;
        let mut has_room = true;
        for row in kept_first.iter().skip(MAX_UPLOADS) {
            let surplus: String = row.get("id")?;
            has_room &= surplus != id;
            self.discard_upload(&surplus).await?;
        }
        if !has_room {
            let message = format!("{MAX_UPLOADS} imports are running (MAX_UPLOADS): wait for one");
            return Err(Error::conflict("too_many_imports", message));
        }
        Ok(Uploading {
            billing: self.clone(),
            id,
            stored: 0,
            piece: Vec::new(),
        })
    }
}

impl Uploading {
    /// The upload's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Adds the next bytes of the file.
    ///
    /// # Errors
    /// `body_too_large`; `not_found` if the upload has been discarded.
    pub async fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if self.stored + self.piece.len() + bytes.len() > MAX_SHEET_BYTES {
            let cause = format!("is longer than {MAX_SHEET_BYTES} bytes (MAX_SHEET_BYTES)");
            return Err(Error::invalid("sheet", cause).with_code("body_too_large"));
        }
        for part in bytes.chunks(PIECE_BYTES) {
            self.piece.extend_from_slice(part);
            if self.piece.len() >= PIECE_BYTES {
                self.store("arriving").await?;
            }
        }
        Ok(())
    }

    /// Says that the file is whole.
    ///
    /// # Errors
    /// `not_found` if the upload has been discarded.
    pub async fn finish(&mut self) -> Result<(), Error> {
        self.store("waiting").await
    }

    async fn store(&mut self, stage: &str) -> Result<(), Error> {
        let piece = std::mem::take(&mut self.piece);
        let size = self.stored + piece.len();
        let mut tx = self.billing.database().begin().await?;
        let grow = tx.scoped(GROW).bind(&self.id).bind(size as i64).bind(stage);
        if grow.execute().await? == 0 {
            return Err(Error::not_found("upload"));
        }
        let insert = tx.scoped(INSERT_PIECE).bind(&self.id);
        let insert = insert.bind(self.stored as i64).bind(piece);
        insert.execute().await?;
        tx.commit().await?;
        self.stored = size;
        Ok(())
    }
}

/// Without its folders, and without any character that could hide or reorder the others.
fn plain_name(sent: &str) -> String {
    let name = sent.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_plain = |it: &char| it.is_alphanumeric() || *it == ' ' || it.is_ascii_punctuation();
    let plain = name.chars().filter(is_plain);
    plain.take(MAX_FILE_NAME_CHARS).collect()
}
