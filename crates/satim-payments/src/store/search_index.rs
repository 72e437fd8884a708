//! The index that finds any part of a reference, of a payment's details, or of a customer's.
//!
//! A trigger puts each new row in a queue. The queue is packed into blocks, each of which holds
//! a line for each of hundreds of payments. A search then reads a few thousand rows for a million
//! payments, and a payment costs one small row, where an index of its fragments would cost twenty.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use satim_inbox::{Batch, Engine, Transaction};

use super::columns::{OnConflict, insert};
use super::restored::let_others_write;
use super::search_lines::{Entry, Family, SEPARATOR, entries};
use super::{OURS, Store};
use crate::Error;
use crate::model::search_words::Sought;

const BLOCK: usize = 512;
const BLOCKS_A_COMMIT: usize = 16;
const BLOCKS_A_READ: usize = 8;
const QUEUED: &str = "SELECT id, reference, has_words FROM pay_search_queue";

impl Store {
    /// Counts a new payment, and packs the queue when it has grown by a block.
    pub(super) async fn note_reference(&self) {
        if self.completes_a_block(1) {
            self.pack_references().await;
        }
    }

    /// The same for the rows of a caller whose open transaction may hold the only writer.
    pub(crate) fn note_rows_later(self: &Arc<Self>, rows: usize) {
        if self.completes_a_block(rows) {
            let store = Arc::clone(self);
            tokio::spawn(async move { store.pack_references().await });
        }
    }

    fn completes_a_block(&self, rows: usize) -> bool {
        self.created.fetch_add(rows, Ordering::Relaxed) % BLOCK + rows >= BLOCK
    }

    /// Leaves less than a block of each family in the queue. A failure only makes searches slower
    /// until next time.
    pub(super) async fn pack_references(&self) {
        for family in [Family::Payments, Family::Customers] {
            loop {
                let began = Instant::now();
                match self.pack_oldest(family).await {
                    Ok(BLOCKS_A_COMMIT) => let_others_write(&self.database, began).await,
                    Ok(_) => break,
                    Err(error) => return tracing::warn!(%error, "the search index is behind"),
                }
            }
        }
    }

    /// Gives the number of blocks that it made.
    async fn pack_oldest(&self, family: Family) -> Result<usize, Error> {
        let Range { start, end } = family.ids();
        let oldest = format!("{QUEUED} WHERE {OURS} AND id >= $3 AND id < $4 ORDER BY id");
        // Most openings have nothing to pack, and should not wait for the writer to learn that.
        let a_block = (self.database).scoped(format!("{oldest} LIMIT 1 OFFSET {}", BLOCK - 1));
        if a_block.bind(&start).bind(&end).optional().await?.is_none() {
            return Ok(0);
        }
        let mut tx = self.database.begin().await?;
        let queued = tx.scoped(format!("{oldest} LIMIT {}", BLOCK * BLOCKS_A_COMMIT));
        let queued = queued.bind(&start).bind(&end).for_update().all().await?;
        let entries = entries(&mut tx, family, &queued[..queued.len() / BLOCK * BLOCK]).await?;
        let blocks: Vec<_> = entries.chunks(BLOCK).collect();
        if !blocks.is_empty() {
            let joined = |block: &[Entry], part: fn(&Entry) -> &str| {
                Vec::from_iter(block.iter().map(part)).join(SEPARATOR)
            };
            insert!(tx, "pay_search_blocks", OnConflict::Fail, &blocks, |block| {
                app: self.app(),
                last_id: &block[BLOCK - 1].id,
                first_id: &block[0].id,
                folded: joined(block, |it| &it.line),
                ids: joined(block, |it| &it.id),
            })?;
            let packed = Batch::of(&entries).text("packed", |it| Some(&it.id));
            let delete = format!("DELETE FROM pay_search_queue WHERE {OURS} AND id {{in batch}}");
            tx.scoped(delete).with_batch(packed).execute().await?;
        }
        tx.commit().await?;
        Ok(blocks.len())
    }
}

/// Those among `ids` that are still in the queue, and whose line holds what is sought.
pub(super) async fn queued_with(
    snapshot: &mut Transaction,
    family: Family,
    sought: &Sought,
    ids: &Range<String>,
) -> Result<BTreeSet<String>, Error> {
    let query = snapshot.scoped(format!("{QUEUED} WHERE {OURS} AND id >= $3 AND id < $4"));
    let queued = query.bind(&ids.start).bind(&ids.end).all().await?;
    let entries = entries(snapshot, family, &queued).await?.into_iter();
    let matching = entries.filter(|it| sought.is_on(&it.line));
    Ok(matching.map(|it| it.id).collect())
}

/// The same for those in blocks: the `wanted` newest if there are as many, and perhaps some others.
pub(super) async fn packed_with(
    snapshot: &mut Transaction,
    family: Family,
    sought: &Sought,
    ids: &Range<String>,
    wanted: usize,
) -> Result<BTreeSet<String>, Error> {
    let position = match snapshot.database().engine() {
        Engine::Postgres => "strpos",
        _ => "instr",
    };
    let newest_blocks = format!(
        "SELECT last_id, folded, ids FROM pay_search_blocks
         WHERE {OURS} AND last_id >= $3 AND last_id < $4 AND first_id < $5
           AND ({position}(folded, $6) > 0 OR {position}(folded, $7) > 0)
         ORDER BY last_id DESC LIMIT {BLOCKS_A_READ}"
    );
    // A payment that is stored late makes blocks overlap. None that is unread goes past `reached`.
    let (mut found, mut reached) = (BTreeSet::new(), family.ids().end);
    loop {
        let query = snapshot.scoped(newest_blocks.clone()).bind(&ids.start);
        let query = query.bind(&reached).bind(&ids.end);
        let blocks = query.bind(&sought.text).bind(&sought.phone).all().await?;
        for block in &blocks {
            let (lines, owners): (String, String) = (block.get("folded")?, block.get("ids")?);
            let entries = lines.rsplit(SEPARATOR).zip(owners.rsplit(SEPARATOR));
            let within = entries.filter(|(_, id)| (&*ids.start..&*ids.end).contains(id));
            let matching = within.filter(|(line, _)| sought.is_on(line));
            found.extend(matching.take(wanted).map(|(_, id)| id.to_owned()));
            reached = block.get("last_id")?;
            if found.range(reached.clone()..).count() >= wanted {
                return Ok(found);
            }
        }
        if blocks.len() < BLOCKS_A_READ {
            return Ok(found);
        }
    }
}
