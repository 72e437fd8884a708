use super::Filter;
use crate::limits::check_name;
use crate::{Kind, Result};

/// A handler in the application's own process that wants some events. Each gets a job.
///
/// ```no_run
/// use satim_inbox::{Database, HandlerError, Job, Outbox, Outcome, Subscription, Worker};
///
/// # async fn ship(_: Job) -> Result<Outcome, HandlerError> { Ok(Outcome::finish()) }
/// # fn example(database: Database) -> satim_inbox::Result<()> {
/// let shipping = Subscription::new("shipping", ["payment.paid"])?;
/// let outbox = Outbox::new(database.clone()).with_subscription(&shipping)?;
/// let worker = Worker::new(database).register(shipping.kind(), ship)?;
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Subscription {
    pub(super) kind: Kind,
    pub(super) filter: Filter,
}

impl Subscription {
    /// A pattern is a type, `*`, or a prefix such as `payment.*`. Fails on a bad name or pattern.
    pub fn new(name: &str, patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        check_name("subscription", name)?;
        Ok(Self {
            kind: Kind::built_in("handler", name),
            filter: Filter::new(patterns)?,
        })
    }

    /// The kind of its jobs, `handler:<name>`, to tune and to give to
    /// [`Worker::register`](crate::Worker::register).
    pub fn kind(&self) -> Kind {
        self.kind.clone()
    }
}
