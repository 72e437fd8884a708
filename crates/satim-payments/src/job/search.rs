//! The job that asks the gateway, number by number, for the orders that the books lack (V2).

use std::ops::RangeInclusive;
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use jiff::SignedDuration;
use satim::{Client, ErrorKind as GatewayErrorKind, Order};
use satim_inbox::{Job, Outcome, Priority};

use super::{Logins, is_denial};
use crate::Error;
use crate::model::{AccountKey, Accounts, Found};
use crate::rules::recovery::{self, Stretch};
use crate::store::Store;

const CALLS_AT_ONCE: usize = 8;

/// Takes each account that is being searched one stretch further.
pub(super) async fn run(
    store: &Arc<Store>,
    logins: &Logins,
    reads_per_second: u32,
    job: &Job,
) -> Result<Outcome, Error> {
    let started = store.database.now();
    let (mut stretches, mut any_goes_well) = (Vec::new(), false);
    for (id, account) in store.accounts().await?.0 {
        let Some(places) = recovery::next_places(&account) else {
            continue;
        };
        let stretch = match logins.gateway(&id).zip(store.keys.of(&id)) {
            Some((gateway, key)) => ask_about(store, &gateway.client, key, places.clone()).await?,
            None => {
                tracing::warn!(
                    "lost orders could not be looked for under a former gateway login, so no \
                     attempt can start: add that login as a former account"
                );
                Stretch {
                    first: *places.start(),
                    was_refused: true,
                    ..Stretch::default()
                }
            }
        };
        any_goes_well |= !places.contains(&(stretch.first + stretch.answered));
        stretches.push((id, stretch));
    }
    let pause = if any_goes_well {
        let calls: u64 = stretches.iter().map(|(_, it)| it.answered).sum();
        SignedDuration::from_secs(calls.cast_signed())
            .checked_div(reads_per_second.cast_signed())
            .unwrap_or_default()
    } else {
        store.timing.poll_interval
    };
    let advance = |accounts: &mut Accounts| {
        for (id, stretch) in &stretches {
            recovery::advance(accounts, id, stretch, started, &store.timing);
        }
        match accounts.0.values().find_map(recovery::next_places) {
            Some(_) => Outcome::snooze(started + pause, Priority::Normal),
            None => Outcome::finish(),
        }
    };
    store.complete_search(job, advance).await
}

/// Places what it finds, in order, and stops at the first number that gets no clear answer.
async fn ask_about(
    store: &Arc<Store>,
    client: &Client,
    key: &AccountKey,
    places: RangeInclusive<u64>,
) -> Result<Stretch, Error> {
    let numbers: Vec<_> = places.clone().map(|it| key.order_number(it)).collect();
    let known = &store.registered_among(&numbers).await?;
    let ask = |number| async move {
        match known.contains(&number) {
            true => None,
            false => Some(client.status_by_number(&number).await),
        }
    };
    let mut stretch = Stretch {
        first: *places.start(),
        ..Stretch::default()
    };
    // Every answer is in before anything is written, so that no call waits on the database.
    let answers: Vec<_> = stream::iter(numbers)
        .map(ask)
        .buffered(CALLS_AT_ONCE)
        .scan(false, |has_failed, answer| {
            let is_failure =
                matches!(&answer, Some(Err(it)) if it.kind() != GatewayErrorKind::UnknownOrder);
            std::future::ready((!std::mem::replace(has_failed, is_failure)).then_some(answer))
        })
        .collect()
        .await;

    for (place, answer) in places.zip(answers) {
        match answer {
            None => stretch.furthest_order = Some(place),
            Some(Ok(order)) if order.raw_status().is_none() => {
                tracing::warn!(
                    "the search for lost orders got a reply with no status, so no attempt can start"
                );
                break;
            }
            Some(Ok(order)) => {
                stretch.furthest_order = Some(place);
                keep(store, key, &order, &mut stretch).await?;
            }
            Some(Err(error)) if error.kind() == GatewayErrorKind::UnknownOrder => {}
            Some(Err(error)) => {
                tracing::warn!(%error, "lost orders could not be looked for, so no attempt can start");
                stretch.was_refused = is_denial(&error);
                break;
            }
        }
        stretch.answered += 1;
    }
    Ok(stretch)
}

async fn keep(
    store: &Arc<Store>,
    key: &AccountKey,
    order: &Order,
    stretch: &mut Stretch,
) -> Result<(), Error> {
    let order_number = order.order_number();
    let found = (order.order_id())
        .and_then(|id| Found::at_the_gateway(id.clone(), order, key, store.database.now()).ok());
    let mut is_placed = false;
    if let Some(found) = found {
        let (payment, is_new) = store.place(&found, None).await?;
        tracing::info!(%payment, order_number, "a lost order was found");
        stretch.orders_found += u64::from(is_new);
        is_placed = found.is_identified;
    }
    if !is_placed {
        tracing::warn!(
            order_number,
            "a lost order does not say which payment it was made for"
        );
        stretch.has_unplaced_orders = true;
    }
    Ok(())
}
