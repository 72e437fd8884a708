//! One time for every instance: the database's (J3).

use jiff::{SignedDuration, Timestamp};

use super::{Database, Engine, Executor};
use crate::Result;

impl Database {
    /// How far this machine's clock is ahead of the database's. It is zero on SQLite, which has no
    /// clock of its own. Fails in an outage.
    pub async fn clock_difference(&self) -> Result<SignedDuration> {
        let mut on = Executor::from(self);
        if self.has_its_own_clock() {
            self.clock.compare(time_of(&mut on)).await?;
            return Ok(self.clock.machine_now().duration_since(self.now()));
        }
        Ok(SignedDuration::ZERO)
    }

    /// Keeps [`now`](Self::now) right for a caller that begins no transaction. Fails in an outage.
    #[doc(hidden)]
    pub async fn follow_the_clock(&self) -> Result<()> {
        follow_the_clock(self.into()).await
    }

    fn has_its_own_clock(&self) -> bool {
        (self.engine() == Engine::Postgres && !self.clock.is_manual()) || self.clock.is_skewed()
    }
}

/// Keeps [`Database::now`] on the database's time, at the cost of one query a second at most.
pub(crate) async fn follow_the_clock(mut on: Executor<'_>) -> Result<()> {
    let database = on.database();
    if database.has_its_own_clock() && database.clock.needs_comparing() {
        database.clock.clone().compare(time_of(&mut on)).await?;
    }
    Ok(())
}

async fn time_of(on: &mut Executor<'_>) -> Result<Timestamp> {
    let now = on.query("SELECT {now} AS now").with_now();
    now.one().await?.get("now")
}
