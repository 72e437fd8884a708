use tokio::sync::{mpsc, oneshot};

use super::{Database, retry_on_deadlock};
use crate::{Error, ErrorKind, Result};

/// The most writes that may wait. Past it, they are refused at once.
const MAX_WAITING: usize = 4096;
const MAX_GROUP_ITEMS: usize = 512;
const MAX_GROUP_BYTES: usize = 1024 * 1024;

/// A write that can share its commit with others of its type.
pub(crate) trait Grouped: Sized + Send + Sync + 'static {
    type Receipt: Send;

    fn bytes(&self) -> usize;

    /// Commits all or none, and gives a receipt for each, in order.
    fn commit(
        database: &Database,
        group: &[Self],
    ) -> impl Future<Output = Result<Vec<Self::Receipt>>> + Send;
}

type Reply<T> = oneshot::Sender<Result<<T as Grouped>::Receipt>>;

/// One writer that takes whatever is waiting, with no timer, so that one sync to disk serves all.
pub(crate) struct GroupCommit<T: Grouped> {
    queue: mpsc::Sender<(T, Reply<T>)>,
}

impl<T: Grouped> GroupCommit<T> {
    /// The writer ends when this value is dropped.
    pub(crate) fn spawn(database: Database) -> Self {
        let (queue, mut waiting) = mpsc::channel(MAX_WAITING);
        tokio::spawn(async move {
            while let Some(first) = waiting.recv().await {
                let (group, replies) = gather(first, &mut waiting);
                if !group.is_empty() {
                    write(&database, group, replies).await;
                }
            }
        });
        Self { queue }
    }

    /// Returns once the item is on disk.
    pub(crate) async fn write(&self, item: T) -> Result<T::Receipt> {
        let (reply, receipt) = oneshot::channel();
        self.queue.try_send((item, reply)).map_err(|_| {
            let message = format!("{MAX_WAITING} writes are waiting already (MAX_WAITING)");
            Error::new(ErrorKind::Outage, message)
        })?;
        receipt
            .await
            .unwrap_or_else(|_| Err(Error::new(ErrorKind::Outage, "the writer has stopped")))
    }
}

fn gather<T: Grouped>(
    first: (T, Reply<T>),
    waiting: &mut mpsc::Receiver<(T, Reply<T>)>,
) -> (Vec<T>, Vec<Reply<T>>) {
    let (mut group, mut replies, mut bytes) = (Vec::new(), Vec::new(), 0);
    let items = std::iter::once(first).chain(std::iter::from_fn(|| waiting.try_recv().ok()));
    // Whoever stopped waiting was promised nothing.
    for (item, reply) in items.filter(|(_, reply)| !reply.is_closed()) {
        bytes += item.bytes();
        group.push(item);
        replies.push(reply);
        if group.len() == MAX_GROUP_ITEMS || bytes >= MAX_GROUP_BYTES {
            break;
        }
    }
    (group, replies)
}

async fn write<T: Grouped>(database: &Database, group: Vec<T>, replies: Vec<Reply<T>>) {
    match retry_on_deadlock(|| T::commit(database, &group)).await {
        Ok(receipts) => {
            for (reply, receipt) in replies.into_iter().zip(receipts) {
                let _ = reply.send(Ok(receipt));
            }
        }
        Err(error) if error.is_outage() || group.len() == 1 => {
            for reply in replies {
                let _ = reply.send(Err(error.clone()));
            }
        }
        // J1: an item that the database refuses must not fail its neighbours.
        Err(_) => {
            for (item, reply) in group.into_iter().zip(replies) {
                Box::pin(write(database, vec![item], vec![reply])).await;
            }
        }
    }
}
