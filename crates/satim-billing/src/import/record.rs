//! An import, as it is stored and listed.

use std::fmt;
use std::str::FromStr;

use jiff::{SignedDuration, Timestamp};
use satim_inbox::{Batch, Row};
use satim_payments::Error;
use satim_payments::internal::Columns;
use serde::Serialize;

use crate::handle::{Billing, List, OURS, page_before};

const PREFIX: &str = "imp_";
/// A command that has created nothing for this long has been stopped.
const SILENCE: SignedDuration = SignedDuration::from_mins(1);

const SELECT: &str = "
    SELECT billing_imports.*, finished_at IS NULL AND EXISTS (
        SELECT 1 FROM billing_uploads AS upload WHERE upload.app = $1 AND upload.environment = $2
            AND upload.import_id = billing_imports.id AND upload.stage = 'confirmed'
    ) AS has_job FROM billing_imports";

/// Names an import: `imp_` and 32 hex digits. Ids sort in the order of creation.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ImportId(String);

/// Where an import stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub enum ImportStatus {
    /// Its bills are being created.
    Running,
    /// Nothing is working on it. Importing the same sheet again finishes it.
    Interrupted,
    /// It has been through every row.
    Done,
}

/// The creation of one sheet's bills.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Import {
    /// Our name for it, which its bills have as `import_id`.
    pub id: ImportId,
    /// The merchant's name for it. The file's name is never kept, because it may be a person's.
    pub name: Option<String>,
    /// Where it stands.
    pub status: ImportStatus,
    /// How many bills the sheet has.
    pub rows: u32,
    /// How many it has created so far.
    pub created: u32,
    /// How many it has found to be there already.
    pub unchanged: u32,
    /// How many it left out, because a different bill took the reference after the sheet was checked.
    pub skipped: u32,
    /// The first 100 of those rows, as the spreadsheet numbers them.
    pub skipped_rows: Vec<u32>,
    /// When it began.
    pub created_at: Timestamp,
    /// When it ended.
    pub finished_at: Option<Timestamp>,
}

impl ImportId {
    pub(super) fn new(now: Timestamp) -> Self {
        Self(new_id(PREFIX, now))
    }

    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for ImportId {
    type Err = Error;

    /// Text of another shape fails as "not found", since nothing can have that id.
    fn from_str(text: &str) -> Result<Self, Error> {
        let id = is_id(PREFIX, text).then(|| Self(text.into()));
        id.ok_or_else(|| Error::not_found("import"))
    }
}

impl fmt::Display for ImportId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

pub(super) fn new_id(prefix: &str, now: Timestamp) -> String {
    let (time, chance) = (now.as_microsecond().max(0), rand::random::<u64>());
    format!("{prefix}{time:016x}{chance:016x}")
}

pub(super) fn is_id(prefix: &str, text: &str) -> bool {
    text.strip_prefix(prefix)
        .is_some_and(|it| it.len() == 32 && it.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

impl Import {
    /// How many rows it has been through.
    pub fn done(&self) -> u32 {
        self.created + self.unchanged + self.skipped
    }

    /// One that has not ended is taken to be running.
    pub(super) fn read(row: &Row) -> Result<Self, Error> {
        let [done, created, skipped] = ["done_rows", "created", "skipped"].map(|it| row.get(it));
        let (done, created, skipped): (u32, u32, u32) = (done?, created?, skipped?);
        let finished_at: Option<Timestamp> = row.get("finished_at")?;
        Ok(Self {
            id: row.parsed("id")?,
            name: row.get("name")?,
            status: finished_at.map_or(ImportStatus::Running, |_| ImportStatus::Done),
            rows: row.get("total_rows")?,
            created,
            unchanged: done.saturating_sub(created + skipped),
            skipped,
            skipped_rows: row.json("skipped_rows")?,
            created_at: row.get("created_at")?,
            finished_at,
        })
    }
}

impl Billing {
    /// The import with this id.
    ///
    /// # Errors
    /// `not_found`.
    #[doc(hidden)]
    pub async fn find_import(&self, id: &ImportId) -> Result<Import, Error> {
        let sql = format!("{SELECT} WHERE {OURS} AND id = $3");
        let query = self.database().scoped(sql).bind(id.as_str());
        let row = query.optional().await?;
        self.read_import(&row.ok_or_else(|| Error::not_found("import"))?)
    }

    /// Those of the imports that exist.
    #[doc(hidden)]
    pub async fn find_imports(&self, ids: &[&str]) -> Result<Vec<Import>, Error> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let sql = format!("{SELECT} WHERE {OURS} AND id {{in batch}}");
        let wanted = Batch::of(ids).text("wanted", |it| Some(*it));
        let rows = self.database().scoped(sql).with_batch(wanted).all().await?;
        rows.iter().map(|row| self.read_import(row)).collect()
    }

    /// A page of at most `limit` imports, from the start or from a page's cursor.
    ///
    /// # Errors
    /// `invalid_field` for a limit outside 1 to 100, or a cursor that is not ours.
    #[doc(hidden)]
    pub async fn imports(&self, cursor: Option<&str>, limit: usize) -> Result<List<Import>, Error> {
        let before = page_before::<ImportId>(cursor, limit)?;
        // One that found all its bills made by another, which ended just before it, did nothing.
        let sql = format!(
            "{SELECT} WHERE {OURS} AND id < $3 AND (created + skipped > 0 OR finished_at IS NULL)
             ORDER BY id DESC LIMIT {}",
            limit + 1
        );
        let rows = self.database().scoped(sql).bind(before).all().await?;
        let imports = rows.iter().map(|row| self.read_import(row));
        Ok(List::of(imports.collect::<Result<_, _>>()?, limit, |it| {
            it.id.to_string()
        }))
    }

    fn read_import(&self, row: &Row) -> Result<Import, Error> {
        let mut import = Import::read(row)?;
        let is_silent = self.payments.now().duration_since(row.get("advanced_at")?) > SILENCE;
        if import.finished_at.is_none() && is_silent && !row.get::<bool>("has_job")? {
            import.status = ImportStatus::Interrupted;
        }
        Ok(import)
    }
}
