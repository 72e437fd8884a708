use jiff::Timestamp;

use crate::limits::MAX_MOVEMENTS_A_PAGE;
use crate::model::{JournalDay, Movement, MovementId, Period};
use crate::{Error, Payments};

/// One page of the journal, oldest first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MovementList {
    /// The movements.
    pub movements: Vec<Movement>,
    /// What to pass to get the next page, if there is one.
    pub next_cursor: Option<String>,
}

impl Payments {
    /// A page of the movements from the time `from` until just before `before`, oldest first.
    /// The pages of a period that is over never change.
    ///
    /// # Errors
    /// `invalid_field` for a limit outside 1 to [`MAX_MOVEMENTS_A_PAGE`], or a cursor that is not ours.
    pub async fn movements(
        &self,
        from: Option<Timestamp>,
        before: Option<Timestamp>,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<MovementList, Error> {
        if !(1..=MAX_MOVEMENTS_A_PAGE).contains(&limit) {
            let range = format!("must be from 1 to {MAX_MOVEMENTS_A_PAGE}");
            return Err(Error::invalid("limit", range));
        }
        let next = cursor.map(str::parse::<MovementId>).transpose();
        let next = next.map_err(|_| Error::invalid("cursor", "is not one that this list gave"))?;
        let start = MovementId::first_at(from.unwrap_or(Timestamp::UNIX_EPOCH));
        let first = next.filter(|it| *it > start).unwrap_or(start);
        let end = before.unwrap_or(Timestamp::MAX);
        let mut movements = self.inner.store.movements(&first, end, limit + 1).await?;
        let next_cursor = movements.get(limit).map(|it| it.id.to_string());
        movements.truncate(limit);
        Ok(MovementList {
            movements,
            next_cursor,
        })
    }

    /// The sums of each day of the period that has movements, oldest first.
    #[doc(hidden)]
    pub async fn journal_days(&self, period: Period) -> Result<Vec<JournalDay>, Error> {
        self.inner.store.journal_days(period).await
    }
}
