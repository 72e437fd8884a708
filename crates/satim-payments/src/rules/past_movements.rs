//! The movements of a payment that was stored before there was a journal.
//!
//! The attempts give the figures, so the movements add up whatever the timeline says (K2). The
//! timeline gives the dates, and splits the refunded total into its refunds.

use satim::{Balance, OrderState};

use super::movements::{Charge, Pen};
use crate::model::{
    Attempt, EntryKind, EventType, Funds, Movement, Payment, Resolution, Standing, TimelineEntry,
};

/// `history` is the payment's, in the order in which it was written.
pub(crate) fn derive(payment: &mut Payment, history: &[TimelineEntry]) -> Vec<Movement> {
    let own_currency = payment.currency.as_str();
    for attempt in &mut payment.attempts {
        if attempt.standing == Standing::SetAside {
            let shown = attempt.shown_currency().filter(|it| *it != own_currency);
            attempt.watch.other_currency = shown.map(String::from);
        }
    }
    let attempts = payment.attempts.iter().filter(|it| it.funds != Funds::None);
    attempts
        .flat_map(|it| replay(payment, it, history))
        .collect()
}

fn replay(payment: &Payment, attempt: &Attempt, history: &[TimelineEntry]) -> Vec<Movement> {
    let mut pen = Pen {
        payment,
        attempt,
        charge: None,
        written: Vec::new(),
    };
    let believed_at = attempt.approved_at.unwrap_or(attempt.created_at);
    let (began_aside, last) = (began_aside(payment, attempt), Charge::of(payment, attempt));
    let (mut shown, mut is_counted, mut ended_at) = (None, false, believed_at);
    for entry in history {
        let is_event =
            |kind: EventType| entry.kind == EntryKind::Event && entry.state == kind.as_str();
        // Money that the payment counts has events, which show that their readings were believed.
        let at = if entry.kind == EntryKind::Reading && entry.subject == attempt.id.as_str() {
            shown = Shown::in_timeline(entry);
            if is_counted || !began_aside {
                continue;
            }
            // A reading may show the money before an acknowledgement has made it count.
            entry.at.max(believed_at)
        } else if (attempt.standing.pays() && is_event(EventType::Paid))
            || (is_counted && (is_event(EventType::Refunded) || is_event(EventType::Reversed)))
        {
            is_counted = true;
            entry.at
        } else {
            continue;
        };
        ended_at = at;
        if is_counted || shown.is_some() {
            let next = next_charge(&pen, last, shown, is_counted);
            pen.move_to(next, at);
        }
    }
    pen.move_to(last, ended_at);
    pen.written
}

/// Money that a person accepted was set aside until then, unless it was only held.
fn began_aside(payment: &Payment, attempt: &Attempt) -> bool {
    let mut closures = payment.reviews.iter().flat_map(|it| &it.closure);
    !attempt.standing.pays()
        || closures.any(|it| it.resolution == Resolution::Accept && Some(it.at) == payment.paid_at)
}

/// `last` is the attempt's charge today. A reading that does not lead there was not believed.
fn next_charge<'a>(
    pen: &Pen<'a>,
    last: Option<Charge<'a>>,
    shown: Option<Shown>,
    is_counted: bool,
) -> Option<Charge<'a>> {
    let (payment, attempt) = (pen.payment, pen.attempt);
    let remaining = shown.and_then(|it| it.remaining);
    let captured = match (last, attempt.funds) {
        (Some(last), _) => last.captured,
        // The reversal has wiped the attempt's figures.
        (None, Funds::Released) => remaining.unwrap_or(payment.amount.into()),
        (None, _) => return None,
    };
    let other_currency = attempt.watch.other_currency.as_deref();
    let mut charge = pen.charge.unwrap_or(Charge {
        captured,
        remaining: captured,
        currency: other_currency.unwrap_or(payment.currency.as_str()),
        set_aside: true,
    });
    charge.set_aside = !is_counted;
    if let Some((last, remaining)) = last.zip(remaining)
        && shown.is_some_and(|it| it.has_a_refund)
        && (last.remaining..charge.remaining).contains(&remaining)
    {
        charge.remaining = remaining;
    }
    Some(charge)
}

/// A reading that showed money as taken.
#[derive(Clone, Copy)]
struct Shown {
    has_a_refund: bool,
    remaining: Option<Balance>,
}

impl Shown {
    /// A reading's detail is its `Evidence`, whose text never changes.
    fn in_timeline(entry: &TimelineEntry) -> Option<Self> {
        let has_a_refund = match entry.state.parse().ok()? {
            OrderState::Successful | OrderState::PartiallyCaptured => false,
            OrderState::Refunded => true,
            _ => return None,
        };
        let (_, figures) = entry.detail.as_deref()?.split_once(", remaining ")?;
        Some(Self {
            has_a_refund,
            remaining: figures.split(',').next()?.parse().ok(),
        })
    }
}
