//! A payment's or a customer's line in the search index: how it is made, and how its words are erased.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use satim_inbox::{Batch, Row, Transaction};

use super::OURS;
use super::columns::Columns;
use super::load::rows_of;
use crate::Error;
use crate::model::search_text::folded;
use crate::model::{Answer, Item, search_words};

/// Between the items of a block's two lists. No line holds it.
pub(super) const SEPARATOR: &str = "\n";

/// A block holds one family. Their ids do not overlap, so a range of ids keeps them apart.
#[derive(Clone, Copy)]
pub(super) enum Family {
    Payments,
    Customers,
}

impl Family {
    pub(super) fn ids(self) -> Range<String> {
        match self {
            Self::Payments => "pay_".into().."q".into(),
            Self::Customers => "cus_".into().."d".into(),
        }
    }
}

pub(super) struct Entry {
    pub id: String,
    pub line: String,
}

/// The lines of these rows of the queue, which holds no words itself.
pub(super) async fn entries(
    tx: &mut Transaction,
    family: Family,
    queued: &[Row],
) -> Result<Vec<Entry>, Error> {
    let mut with_words: Vec<String> = Vec::new();
    for row in queued {
        if row.get("has_words")? {
            with_words.push(row.get("id")?);
        }
    }
    let words = words_of(tx, family, &with_words).await?;
    let entry = |row: &Row| {
        let id: String = row.get("id")?;
        let reference = folded(&row.get::<String>("reference")?);
        let line = reference + words.get(&id).map_or("", String::as_str);
        Ok(Entry { id, line })
    };
    queued.iter().map(entry).collect()
}

async fn words_of(
    tx: &mut Transaction,
    family: Family,
    ids: &[String],
) -> Result<HashMap<String, String>, Error> {
    if ids.is_empty() {
        return Ok(HashMap::new());
    }
    let (table, columns) = match family {
        Family::Payments => (
            "pay_payments",
            format!(
                "items, answers, (SELECT words FROM pay_customers WHERE {OURS} AND id = pay_payments.customer_id)"
            ),
        ),
        Family::Customers => (
            "pay_customers",
            "CAST(NULL AS TEXT) AS items, CAST(NULL AS TEXT) AS answers, words".into(),
        ),
    };
    // One lookup for each: given hundreds of ids at once, PostgreSQL would read the table.
    let source = rows_of(
        tx.database().engine(),
        table,
        "id",
        "SELECT wanted FROM {batch}",
    );
    let query = tx.scoped(format!(
        "SELECT id, {columns} AS customer FROM {source} WHERE {OURS}"
    ));
    let wanted = Batch::of(ids).text("wanted", |id| Some(id));
    let words = |row: &Row| {
        let answers: Vec<Answer> = row.json::<Option<_>>("answers")?.unwrap_or_default();
        let items: Vec<Item> = row.json::<Option<_>>("items")?.unwrap_or_default();
        let words = search_words::line(row.get("customer")?, &answers, &items);
        Ok((row.get("id")?, words))
    };
    let rows = query.with_batch(wanted).all().await?;
    rows.iter().map(words).collect()
}

/// Leaves only the references of these payments in the index (B4).
pub(super) async fn forget_payments(tx: &mut Transaction, ids: &[&str]) -> Result<(), Error> {
    forget(tx, "UPDATE pay_search_queue SET has_words = FALSE", ids).await
}

/// Takes a deleted customer out of the index (B4).
pub(super) async fn forget_customer(tx: &mut Transaction, id: &str) -> Result<(), Error> {
    forget(tx, "DELETE FROM pay_search_queue", &[id]).await
}

async fn forget(tx: &mut Transaction, in_queue: &str, ids: &[&str]) -> Result<(), Error> {
    let erased = BTreeSet::from_iter(ids.iter().copied());
    let (Some(&oldest), Some(&newest)) = (erased.first(), erased.last()) else {
        return Ok(());
    };
    // First, because it waits for whoever is packing them: their block is then seen below.
    let in_queue = tx.scoped(format!("{in_queue} WHERE {OURS} AND id {{in batch}}"));
    let wanted = Batch::of(ids).text("wanted", |it| Some(it));
    if in_queue.with_batch(wanted).execute().await? == erased.len() as u64 {
        return Ok(());
    }
    let around = tx.scoped(format!(
        "SELECT last_id, first_id FROM pay_search_blocks
         WHERE {OURS} AND last_id >= $3 AND first_id <= $4 ORDER BY last_id, first_id"
    ));
    for block in around.bind(oldest).bind(newest).all().await? {
        let (first, last): (String, String) = (block.get("first_id")?, block.get("last_id")?);
        if erased.range(&*first..=&*last).next().is_some() {
            forget_in_block(tx, &first, &last, &erased).await?;
        }
    }
    Ok(())
}

async fn forget_in_block(
    tx: &mut Transaction,
    first: &str,
    last: &str,
    erased: &BTreeSet<&str>,
) -> Result<(), Error> {
    let key = format!("{OURS} AND last_id = $3 AND first_id = $4");
    let block = tx.scoped(format!(
        "SELECT folded, ids FROM pay_search_blocks WHERE {key}"
    ));
    let block = block.bind(last).bind(first).for_update().one().await?;
    let (lines, owners): (String, String) = (block.get("folded")?, block.get("ids")?);
    let entries = lines.split(SEPARATOR).zip(owners.split(SEPARATOR));
    let kept = entries.map(|(line, id)| match erased.contains(id) {
        true => search_words::reference_on(line),
        false => line,
    });
    let kept = Vec::from_iter(kept).join(SEPARATOR);
    if kept != lines {
        let update = tx.scoped(format!(
            "UPDATE pay_search_blocks SET folded = $5 WHERE {key}"
        ));
        update.bind(last).bind(first).bind(kept).execute().await?;
    }
    Ok(())
}
