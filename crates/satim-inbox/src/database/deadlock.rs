use crate::error::kind_of;
use crate::{Error, ErrorKind, HandlerError};

const TRIES: u32 = 5;

/// An error that may come from a lost deadlock. Implement it to use [`retry_on_deadlock`].
pub trait MaybeDeadlock {
    /// Whether it does.
    fn is_deadlock(&self) -> bool;
}

impl MaybeDeadlock for Error {
    fn is_deadlock(&self) -> bool {
        self.kind() == ErrorKind::Deadlock
    }
}

impl MaybeDeadlock for sqlx::Error {
    fn is_deadlock(&self) -> bool {
        kind_of(self) == ErrorKind::Deadlock
    }
}

impl MaybeDeadlock for HandlerError {
    fn is_deadlock(&self) -> bool {
        let outermost: &(dyn std::error::Error + 'static) = self.as_ref();
        std::iter::successors(Some(outermost), |error| error.source()).any(|error| {
            error.downcast_ref().is_some_and(Error::is_deadlock)
                || error.downcast_ref().is_some_and(sqlx::Error::is_deadlock)
        })
    }
}

/// Runs `transaction`, which begins and commits one, again if it loses a deadlock (J9).
///
/// Fails with any other error, or with the fifth deadlock.
///
/// ```
/// use satim_inbox::{Database, Result, retry_on_deadlock};
///
/// async fn sell(database: &Database, item: &str) -> Result<()> {
///     retry_on_deadlock(|| async {
///         let mut tx = database.begin().await?;
///         tx.query("UPDATE stock SET units = units - 1 WHERE item = $1").bind(item).execute().await?;
///         tx.commit().await
///     })
///     .await
/// }
/// ```
pub async fn retry_on_deadlock<T, E, F>(mut transaction: impl FnMut() -> F) -> Result<T, E>
where
    E: MaybeDeadlock,
    F: Future<Output = Result<T, E>>,
{
    for _ in 1..TRIES {
        match transaction().await {
            Err(error) if error.is_deadlock() => {}
            result => return result,
        }
    }
    transaction().await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, thiserror::Error)]
    #[error("the sale failed")]
    struct SaleFailed(#[source] Error);

    #[test]
    fn a_deadlock_is_seen_through_an_application_s_own_error() {
        let wrapped = |kind| HandlerError::from(SaleFailed(Error::new(kind, "refused")));
        assert!(wrapped(ErrorKind::Deadlock).is_deadlock());
        assert!(!wrapped(ErrorKind::Outage).is_deadlock());
    }
}
