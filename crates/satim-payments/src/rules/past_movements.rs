//! The movements of a payment that was stored before there was a journal.
//!
//! The attempts give the figures, so the movements add up whatever the timeline says (K2). The
//! timeline gives the dates, and splits the refunded total into its refunds.

use jiff::Timestamp;
use satim::{Balance, OrderState};

use super::movements::{Charge, Pen};
use crate::model::{
    Attempt, EntryKind, EventType, Funds, Movement, Payment, Resolution, Standing, TimelineEntry,
};

/// A line of the timeline about what the gateway showed. It may not have been believed.
struct Shown {
    at: Timestamp,
    state: OrderState,
    amount: Option<Balance>,
    remaining: Option<Balance>,
}

/// `history` is the payment's, in the order in which it was written.
pub(crate) fn derive(payment: &mut Payment, history: &[TimelineEntry]) -> Vec<Movement> {
    let own_currency = payment.currency.as_str();
    for attempt in &mut payment.attempts {
        if attempt.standing == Standing::SetAside {
            let shown = attempt.shown_currency().filter(|it| *it != own_currency);
            attempt.watch.other_currency = shown.map(String::from);
        }
    }
    let attempts = payment.attempts.iter();
    attempts
        .flat_map(|attempt| of_attempt(payment, attempt, history).unwrap_or_default())
        .collect()
}

/// None if no money was ever taken.
fn of_attempt(
    payment: &Payment,
    attempt: &Attempt,
    history: &[TimelineEntry],
) -> Option<Vec<Movement>> {
    let (readings, last) = (readings_of(attempt, history), Charge::of(payment, attempt));
    let counted_at = payment.paid_at.filter(|_| attempt.standing.pays());
    let taken_at = taken_at(payment, attempt, &readings, counted_at)?;
    let mut charge = match last {
        Some(last) => last,
        None => reversed_charge(payment, attempt, &readings, taken_at),
    };
    let left_in_the_end = charge.remaining;
    charge.remaining = charge.captured;

    // A refund that the payment counts has an event, which shows that its reading was believed.
    let is_counted = |at| counted_at.is_some_and(|since| at >= since);
    let refunds = times_of(history, EventType::Refunded).filter(|at| is_counted(*at));
    let others = readings.iter().map(|it| it.at);
    let others = others.filter(|at| *at > taken_at && !is_counted(*at));
    let mut moments = Vec::from_iter(refunds.chain(others).chain(counted_at).chain([taken_at]));
    moments.sort_unstable();

    let mut pen = Pen {
        payment,
        attempt,
        charge: None,
        written: Vec::new(),
    };
    for &at in &moments {
        let latest = readings.iter().rfind(|it| it.at <= at);
        let refunded = latest.filter(|it| it.state == OrderState::Refunded);
        if let Some(remaining) = refunded.and_then(|it| it.remaining)
            && (left_in_the_end..charge.remaining).contains(&remaining)
        {
            charge.remaining = remaining;
        }
        charge.set_aside = !is_counted(at);
        pen.move_to(Some(charge), at);
    }
    let ended_at = match last {
        Some(_) => moments.last().copied(),
        None => times_of(history, EventType::Reversed)
            .last()
            .filter(|_| counted_at.is_some())
            .or_else(|| {
                Some(
                    readings
                        .iter()
                        .rfind(|it| it.state == OrderState::Reversed)?
                        .at,
                )
            }),
    };
    pen.move_to(last, ended_at.unwrap_or(taken_at).max(taken_at));
    Some(pen.written)
}

fn taken_at(
    payment: &Payment,
    attempt: &Attempt,
    readings: &[Shown],
    counted_at: Option<Timestamp>,
) -> Option<Timestamp> {
    let mut closures = payment.reviews.iter().flat_map(|it| &it.closure);
    let was_accepted_as_taken =
        closures.any(|it| it.resolution == Resolution::Accept && Some(it.at) == counted_at);
    if attempt.standing.pays() && !was_accepted_as_taken {
        return counted_at;
    }
    let first_shown = readings.iter().find(|it| it.is_taken()).map(|it| it.at);
    let seen_at = match attempt.funds {
        Funds::None | Funds::Held => return None,
        Funds::Released => first_shown.or(counted_at)?,
        Funds::Taken { .. } => first_shown.unwrap_or(attempt.created_at),
    };
    // A reading may show the money before an acknowledgement has made it count.
    let believed_at = seen_at.max(attempt.approved_at.unwrap_or(seen_at));
    Some(believed_at.min(counted_at.unwrap_or(believed_at)))
}

/// A reversal has wiped the attempt's figures.
fn reversed_charge<'a>(
    payment: &Payment,
    attempt: &'a Attempt,
    readings: &[Shown],
    taken_at: Timestamp,
) -> Charge<'a> {
    let shown = readings
        .iter()
        .rfind(|it| it.is_taken() && it.at <= taken_at);
    let captured = shown.and_then(|it| it.remaining.or(it.amount));
    let captured = captured.unwrap_or(payment.amount.into());
    let currency = attempt.watch.other_currency.as_deref();
    Charge {
        captured,
        remaining: captured,
        currency: currency.unwrap_or(payment.currency.as_str()),
        set_aside: true,
    }
}

fn times_of(history: &[TimelineEntry], event: EventType) -> impl Iterator<Item = Timestamp> {
    let is_wanted =
        move |it: &&TimelineEntry| it.kind == EntryKind::Event && it.state == event.as_str();
    history.iter().filter(is_wanted).map(|it| it.at)
}

/// A reading's detail is its `Evidence`, whose text never changes.
fn readings_of(attempt: &Attempt, history: &[TimelineEntry]) -> Vec<Shown> {
    let shown = |entry: &TimelineEntry| {
        let figure = |label| {
            let (_, rest) = entry.detail.as_deref()?.split_once(label)?;
            rest.split([' ', ',']).next()?.parse().ok()
        };
        Some(Shown {
            at: entry.at,
            state: entry.state.parse().ok()?,
            amount: figure(", amount "),
            remaining: figure(", remaining "),
        })
    };
    let is_ours =
        |it: &&TimelineEntry| it.kind == EntryKind::Reading && it.subject == attempt.id.as_str();
    history.iter().filter(is_ours).filter_map(shown).collect()
}

impl Shown {
    fn is_taken(&self) -> bool {
        matches!(
            self.state,
            OrderState::Successful | OrderState::PartiallyCaptured | OrderState::Refunded
        )
    }
}
