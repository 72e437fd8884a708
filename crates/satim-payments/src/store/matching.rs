//! Finding the payments that match what a person typed, under the rest of a filter.

use std::collections::BTreeSet;
use std::ops::Range;

use satim_inbox::{Row, Transaction};

use super::list::{Bounds, select};
use super::search_lines::Family;
use super::{OURS, search_index};
use crate::Error;
use crate::model::search_text::plain;
use crate::model::search_words::Sought;
use crate::model::{Filter, PaymentId};

/// As [`select`], for the payments that match `typed`.
///
/// The matches and the rest of the filter take turns to pass over what the other has ruled out, so
/// a common text under a rare status costs as little as the reverse.
pub(super) async fn select_matching(
    snapshot: &mut Transaction,
    typed: &str,
    filter: &Filter,
    bounds: Bounds,
    limit: usize,
) -> Result<Vec<Row>, Error> {
    let sought = Sought::new(typed);
    let all = Family::Payments.ids();
    let mut ids = bounds.start.clone().unwrap_or(all.start)..bounds.end.unwrap_or(all.end);
    let queued = search_index::queued_with(snapshot, Family::Payments, &sought, &ids).await?;
    let mut found = Vec::new();
    loop {
        let mut matches =
            search_index::packed_with(snapshot, Family::Payments, &sought, &ids, limit).await?;
        matches.extend(named(snapshot, typed, &ids, limit).await?);
        matches.extend(queued.iter().cloned());
        let newest = matches.into_iter().rev().filter(|id| ids.contains(id));
        let mut candidates: Vec<_> = newest.take(limit).collect();
        let (anywhere, room) = (Bounds::default(), limit - found.len());
        found.extend(select(snapshot, filter, &anywhere, Some(&candidates), room).await?);
        if found.len() == limit || candidates.len() < limit {
            return Ok(found);
        }

        let older = Bounds {
            start: bounds.start.clone(),
            end: candidates.pop(),
        };
        let Some(next) = select(snapshot, filter, &older, None, 1).await?.pop() else {
            return Ok(found);
        };
        // All ids have one length, so this comes just after that one.
        ids.end = next.get::<String>("id")? + "0";
    }
}

/// The `wanted` newest payments among `ids` that have this whole name, and perhaps some others.
async fn named(
    snapshot: &mut Transaction,
    typed: &str,
    ids: &Range<String>,
    wanted: usize,
) -> Result<BTreeSet<String>, Error> {
    let name = plain(typed);
    let attempts = format!("SELECT payment_id FROM pay_attempts WHERE {OURS}");
    // Nothing keeps a bank from giving many payments one approval code.
    let approved = |code| {
        format!(
            "SELECT * FROM ({attempts} AND approval_code = {code} AND payment_id >= $6 AND payment_id < $7
             GROUP BY payment_id ORDER BY payment_id DESC LIMIT $8) AS approved"
        )
    };
    let sql = [
        format!("{attempts} AND order_id = $3"),
        format!("{attempts} AND order_number = $3"),
        format!("{attempts} AND order_number = $4"),
        format!("{attempts} AND order_number = $5"),
        approved("$3"),
        approved("$4"),
        approved("$5"),
    ];
    let query = snapshot.scoped(sql.join(" UNION ALL ")).planned_once();
    let query = query
        .bind(&name)
        .bind(name.to_lowercase())
        .bind(name.to_uppercase());
    let rows = query
        .bind(&ids.start)
        .bind(&ids.end)
        .bind(wanted as i64)
        .all()
        .await?;
    let own_id = name.to_lowercase().parse::<PaymentId>();
    let own_id = own_id.into_iter().map(|id| Ok(id.to_string()));
    rows.iter()
        .map(|row| Ok(row.get("payment_id")?))
        .chain(own_id)
        .collect()
}
