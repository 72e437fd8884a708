//! A link's places, which follow its payments. It never sells more than its limit (B2).

use satim_inbox::Transaction;
use satim_payments::internal::{Columns, Recognised, Transition, centimes};
use satim_payments::{Error, Payment, Status};

use super::purchase::REFERENCE_PREFIX;
use super::{Link, rows};
use crate::handle::OURS;

/// A key is free again once its payment has ended unpaid. A visitor is forgotten once it is not open.
const SAVE: &str = "
    INSERT INTO billing_sales AS sale (app, environment, link_id, payment_id, places, standing, collected, request)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
    ON CONFLICT (app, environment, link_id, payment_id) DO UPDATE SET
        standing = excluded.standing, collected = excluded.collected,
        request = CASE WHEN excluded.standing <> 'freed' THEN sale.request END,
        visitor = CASE WHEN excluded.standing = 'held' THEN sale.visitor END";
const COUNT: &str = "
    UPDATE billing_links SET places_held = places_held + $4, places_sold = places_sold + $5,
        payments = payments + $6, amount_collected = amount_collected + $7
    WHERE app = $1 AND environment = $2 AND id = $3";

#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
enum Standing {
    Held,
    Sold,
    /// It was sold, and all of its money went back.
    Returned,
    /// It was never paid.
    Freed,
}

/// What one payment adds to its link's counts.
#[derive(Clone, Copy)]
struct Sale {
    places: u32,
    standing: Standing,
    collected: i64,
}

impl Sale {
    fn of(payment: &Payment, places: u32) -> Self {
        let standing = match payment.status {
            Status::Paid | Status::PartiallyRefunded => Standing::Sold,
            Status::Refunded | Status::Reversed if payment.paid_at.is_some() => Standing::Returned,
            Status::Reversed | Status::Cancelled | Status::Expired => Standing::Freed,
            _ => Standing::Held,
        };
        Self {
            places,
            standing,
            collected: centimes(payment.balance()),
        }
    }

    fn takes_places(self) -> bool {
        matches!(self.standing, Standing::Held | Standing::Sold)
    }

    /// In the order of [`COUNT`].
    fn counts(self) -> [i64; 4] {
        let [is_held, is_sold] =
            [Standing::Held, Standing::Sold].map(|it| i64::from(self.standing == it));
        let places = i64::from(self.places);
        [is_held * places, is_sold * places, is_sold, self.collected]
    }
}

/// For a new payment of a link that is locked, and has room.
pub(super) async fn take(
    tx: &mut Transaction,
    link: &Link,
    payment: &Payment,
    places: u32,
    request: Option<&str>,
) -> Result<(), Error> {
    save(tx, link, payment, None, Sale::of(payment, places), request).await
}

pub(crate) async fn follow(
    tx: &mut Transaction,
    transitions: &[Transition<'_>],
) -> Result<(), Error> {
    let payments = transitions.iter().map(|it| it.after);
    let mut of_links = Vec::from_iter(payments.filter_map(|it| Some((it.link_id.as_ref()?, it))));
    // J9: every transaction locks links in the order of their ids.
    of_links.sort_by_key(|(link, _)| *link);
    for (id, payment) in of_links {
        // A restore may have lost the link, and found its payment.
        let Some(link) = rows::lock(tx, "id", id.as_str()).await? else {
            continue;
        };
        let before = stored(tx, &link, payment).await?;
        let places = before.map_or_else(|| places_of_lost(&link, payment), |it| it.places);
        let after = Sale::of(payment, places);
        // Only a person brings an ended payment back, by accepting its late money.
        if after.takes_places()
            && before.is_some_and(|it| !it.takes_places())
            && link.ensure_room_for(places).is_err()
        {
            let message = "this payment's place has gone to somebody else: refund it, or raise the link's limit first";
            return Err(Error::conflict("link_full", message));
        }
        save(tx, &link, payment, before, after, None).await?;
    }
    Ok(())
}

pub(crate) async fn recognise(
    tx: &mut Transaction,
    lost: &Payment,
) -> Result<Option<Recognised>, Error> {
    let code = lost
        .reference
        .strip_prefix(REFERENCE_PREFIX)
        .and_then(|it| it.split_once('-'));
    let Some((code, _)) = code else {
        return Ok(None);
    };
    let Some(link) = rows::lock(tx, "code", code).await? else {
        return Ok(None);
    };
    let has_its_places = stored(tx, &link, lost)
        .await?
        .is_some_and(Sale::takes_places);
    Ok(Some(Recognised {
        is_wanted: has_its_places || link.ensure_room_for(places_of_lost(&link, lost)).is_ok(),
        link_id: Some(link.id),
        bill_id: None,
        customer_id: None,
        is_erased: false,
    }))
}

/// The gateway knows an order's amount, and not its lines.
fn places_of_lost(link: &Link, payment: &Payment) -> u32 {
    let by_price = (link.terms.amount).map(|price| payment.amount.centimes() / price.centimes());
    let by_price = by_price
        .unwrap_or(1)
        .clamp(1, link.terms.max_quantity.into()) as u32;
    payment.items.first().map_or(by_price, |it| it.quantity)
}

async fn stored(
    tx: &mut Transaction,
    link: &Link,
    payment: &Payment,
) -> Result<Option<Sale>, Error> {
    let sql = format!(
        "SELECT places, standing, collected FROM billing_sales WHERE {OURS} AND link_id = $3 AND payment_id = $4"
    );
    let query = tx.scoped(sql).planned_once().bind(link.id.as_str());
    let Some(row) = query.bind(payment.id.as_str()).optional().await? else {
        return Ok(None);
    };
    Ok(Some(Sale {
        places: row.get("places")?,
        standing: row.parsed("standing")?,
        collected: row.get("collected")?,
    }))
}

async fn save(
    tx: &mut Transaction,
    link: &Link,
    payment: &Payment,
    before: Option<Sale>,
    after: Sale,
    request: Option<&str>,
) -> Result<(), Error> {
    let save = tx
        .scoped(SAVE)
        .bind(link.id.as_str())
        .bind(payment.id.as_str());
    let save = save.bind(after.places).bind(<&str>::from(after.standing));
    save.bind(after.collected).bind(request).execute().await?;
    let was = before.map_or([0; 4], Sale::counts);
    let changes = after
        .counts()
        .into_iter()
        .zip(was)
        .map(|(is, was)| is - was);
    let count = tx.scoped(COUNT).bind(link.id.as_str());
    changes
        .fold(count, |count, change| count.bind(change))
        .execute()
        .await?;
    Ok(())
}
