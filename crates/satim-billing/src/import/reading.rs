//! Reading a sheet off the async threads, with a bound on how many are in memory.

use std::fmt;
use std::sync::Arc;

use satim_payments::{Error, Payments};
use tokio::sync::{Semaphore, SemaphorePermit, mpsc};
use tokio::task::{JoinHandle, spawn_blocking};

use super::Choices;
use crate::NewBill;
use crate::sheet::{Cause, Mapping, Role, RowError, Sheet, Unreadable};

/// A batch is one query and one transaction. Two workers of one import must cut it alike.
const BATCH_ROWS: usize = 500;
/// A school's list is smaller, and does not wait for somebody else's large one.
const SMALL_SHEET_BYTES: usize = 128 * 1024;
static LARGE_SHEETS: Semaphore = Semaphore::const_new(1);
static SMALL_SHEETS: Semaphore = Semaphore::const_new(2);

/// Why a sheet could not be checked.
#[derive(Debug)]
#[non_exhaustive]
pub enum Refusal {
    /// The file is no sheet, or is past a limit.
    Unreadable(Unreadable),
    /// A choice is wrong, or the database failed.
    Other(Error),
}

/// The right to hold one upload in memory. The whole process shares these.
pub(super) struct Turn(#[expect(dead_code, reason = "it is only held")] SemaphorePermit<'static>);

/// A sheet in memory, and how it is to be read.
#[derive(Clone)]
pub(super) struct OpenSheet(Arc<Held>);

struct Held {
    sheet: Sheet,
    mapping: Mapping,
    choices: Choices,
    _turn: Option<Turn>,
}

/// A row's number and its checked bill, or what is wrong with it.
pub(super) type Line = Result<(u32, NewBill), Vec<RowError>>;

/// A sheet's rows, which a thread reads a little ahead.
pub(super) struct Batches {
    ready: mpsc::Receiver<Vec<Line>>,
    reader: Option<JoinHandle<Vec<u32>>>,
    /// Known after the last batch.
    pub ignored_rows: Vec<u32>,
}

impl Turn {
    pub(super) async fn for_size(bytes: usize) -> Result<Self, Error> {
        let line = match bytes <= SMALL_SHEET_BYTES {
            true => &SMALL_SHEETS,
            false => &LARGE_SHEETS,
        };
        line.acquire().await.map(Self).map_err(lost)
    }
}

impl OpenSheet {
    /// The thread owns the turn, because it goes on even if its caller has left.
    pub(super) async fn read(
        turn: Option<Turn>,
        bytes: Vec<u8>,
        choices: Choices,
    ) -> Result<Self, Refusal> {
        choices.check()?;
        let reading = spawn_blocking(move || {
            let sheet = Sheet::read(&bytes, choices.tab.as_deref()).map_err(Refusal::Unreadable)?;
            Ok(Self(Arc::new(Held {
                mapping: choices.mapping(&sheet)?,
                sheet,
                choices,
                _turn: turn,
            })))
        });
        reading.await.map_err(lost)?
    }

    pub(super) fn sheet(&self) -> &Sheet {
        &self.0.sheet
    }

    pub(super) fn mapping(&self) -> &Mapping {
        &self.0.mapping
    }

    pub(super) fn choices(&self) -> &Choices {
        &self.0.choices
    }

    pub(super) fn batches(&self, payments: &Payments) -> Batches {
        let (sender, ready) = mpsc::channel(1);
        let (open, payments) = (self.clone(), payments.clone());
        let reader = spawn_blocking(move || {
            let mut rows = open.sheet().rows(open.mapping());
            loop {
                let batch = rows.by_ref().take(BATCH_ROWS);
                let batch = Vec::from_iter(batch.map(|row| open.complete(row?, &payments)));
                if batch.is_empty() || sender.blocking_send(batch).is_err() {
                    return rows.skipped().to_vec();
                }
            }
        });
        Batches {
            ready,
            reader: Some(reader),
            ignored_rows: Vec::new(),
        }
    }

    fn complete(&self, (row, mut bill): (u32, NewBill), payments: &Payments) -> Line {
        let choices = self.choices();
        if self.mapping().column(Role::Language).is_none() {
            bill.language = choices.language.unwrap_or(bill.language);
        }
        bill.due_on = bill.due_on.or(choices.due_on);
        bill.description = bill.description.or_else(|| choices.description.clone());
        // The reader has checked all else. Only the merchant's settings say which amounts it takes.
        let refused = |_| vec![self.error(row, Role::Amount, Cause::AmountNotAccepted)];
        Ok((row, bill.checked(payments).map_err(refused)?))
    }

    pub(super) fn error(&self, row: u32, role: Role, cause: Cause) -> RowError {
        self.sheet().error(self.mapping(), row, role, cause)
    }
}

impl Batches {
    /// None after the last row. A reader that failed never passes for one that finished.
    pub(super) async fn next(&mut self) -> Result<Option<Vec<Line>>, Error> {
        let batch = self.ready.recv().await;
        if let Some(reader) = self.reader.take_if(|_| batch.is_none()) {
            self.ignored_rows = reader.await.map_err(lost)?;
        }
        Ok(batch)
    }
}

/// A panic's own words could quote the sheet.
fn lost<E>(_: E) -> Error {
    Error::corrupt("sheet", "its reader stopped")
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(cause) => cause.fmt(f),
            Self::Other(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Refusal {}
