//! A payment's line in the search index: how it is made, and how its words are erased.

use std::collections::{BTreeSet, HashMap};

use satim_inbox::{Batch, Database, Engine, Row, Transaction};

use super::columns::Columns;
use super::{OURS, Store};
use crate::Error;
use crate::model::search_text::folded;
use crate::model::{Answer, Item, PaymentId, search_words};

/// Between the items of a block's two lists. No line holds it.
pub(super) const SEPARATOR: &str = "\n";

pub(super) struct Entry {
    pub id: String,
    pub line: String,
}

/// The lines of these rows of the queue, which holds no words itself.
pub(super) async fn entries(tx: &mut Transaction, queued: &[Row]) -> Result<Vec<Entry>, Error> {
    let mut with_words: Vec<String> = Vec::new();
    for row in queued {
        if row.get("has_words")? {
            with_words.push(row.get("payment_id")?);
        }
    }
    let words = words_of(tx, &with_words).await?;
    let entry = |row: &Row| {
        let id: String = row.get("payment_id")?;
        let reference = folded(&row.get::<String>("reference")?);
        let line = reference + words.get(&id).map_or("", String::as_str);
        Ok(Entry { id, line })
    };
    queued.iter().map(entry).collect()
}

async fn words_of(tx: &mut Transaction, ids: &[String]) -> Result<HashMap<String, String>, Error> {
    if ids.is_empty() {
        return Ok(HashMap::new());
    }
    let payments = tx.scoped(format!(
        "SELECT id, items, answers,
            (SELECT words FROM pay_customers WHERE {OURS} AND id = pay_payments.customer_id) AS customer
         FROM pay_payments WHERE {OURS} AND id {{in batch}}"
    ));
    let wanted = Batch::of(ids).text("wanted", |id| Some(id));
    let words = |row: &Row| {
        let answers: Vec<Answer> = row.json::<Option<_>>("answers")?.unwrap_or_default();
        let items: Vec<Item> = row.json::<Option<_>>("items")?.unwrap_or_default();
        let words = search_words::of_payment(row.get("customer")?, &answers, &items);
        Ok((row.get("id")?, words))
    };
    let payments = payments.with_batch(wanted).all().await?;
    payments.iter().map(words).collect()
}

/// The condition that `column` holds what is sought, whose text and phone are the parameters from `first`.
pub(super) fn holds(database: &Database, column: &str, first: usize) -> String {
    let position = match database.engine() {
        Engine::Postgres => "strpos",
        _ => "instr",
    };
    let phone = first + 1;
    format!("({position}({column}, ${first}) > 0 OR {position}({column}, ${phone}) > 0)")
}

impl Store {
    /// Leaves only their references in the index (B4).
    pub(crate) async fn forget_words(
        &self,
        tx: &mut Transaction,
        ids: &[&PaymentId],
    ) -> Result<(), Error> {
        let erased = BTreeSet::from_iter(ids.iter().map(|it| it.as_str()));
        let (Some(&oldest), Some(&newest)) = (erased.first(), erased.last()) else {
            return Ok(());
        };
        // First, because it waits for whoever is packing them: their block is then seen below.
        let in_queue = tx.scoped(format!(
            "UPDATE pay_search_queue SET has_words = FALSE WHERE {OURS} AND payment_id {{in batch}}"
        ));
        let wanted = Batch::of(ids).text("wanted", |it| Some(it.as_str()));
        in_queue.with_batch(wanted).execute().await?;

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
