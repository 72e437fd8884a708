//! Which reminder a bill should get, and when. It reads no clock and no table.

use jiff::civil::{Date, Time, time};
use jiff::{SignedDuration, Span, Timestamp};
use satim_payments::ALGIERS;

use super::mails::{BillMail, State};

/// What nobody asked for just now is sent between these two times, in Algiers.
const MORNING: Time = time(8, 0, 0, 0);
const EVENING: Time = time(20, 0, 0, 0);
/// No scheduled reminder comes sooner after the bill itself, or after a reminder sent by hand.
const QUIET: SignedDuration = SignedDuration::from_hours(24);

pub(super) fn day_of(time: Timestamp) -> Date {
    ALGIERS.to_datetime(time).date()
}

pub(super) fn days_after(day: Date, days: i16) -> Date {
    day.saturating_add(Span::new().days(days))
}

pub(super) fn morning_of(day: Date) -> Timestamp {
    ALGIERS
        .to_timestamp(day.to_datetime(MORNING))
        .unwrap_or(Timestamp::MAX)
}

/// That time if it is in daytime, or else the morning that follows it.
pub(super) fn in_daytime(time: Timestamp) -> Timestamp {
    let local = ALGIERS.to_datetime(time);
    match local.time() < EVENING {
        true => time.max(morning_of(local.date())),
        false => morning_of(days_after(local.date(), 1)),
    }
}

/// The day of the step that an open bill should be reminded of now. It is only ever the latest step
/// that has come, so those that were missed make no burst. `mails` are the bill's, oldest first.
pub(super) fn step_due(
    due_on: Date,
    steps: &[i16],
    mails: &[BillMail],
    now: Timestamp,
) -> Option<Date> {
    let days = steps.iter().map(|it| days_after(due_on, *it));
    let step = days.filter(|it| *it <= day_of(now)).max()?;
    // A scheduled reminder that still waits gives way to a later one.
    let counts = |it: &&BillMail| match it.state {
        State::Skipped => false,
        State::Waiting => !it.is_scheduled_reminder(),
        _ => true,
    };
    // A bill that was never sent, or whose address was refused, is left to the merchant.
    let last = mails.iter().rfind(counts)?;
    let left_at = last
        .ended_at
        .filter(|_| matches!(last.state, State::Sent | State::Unknown))?;
    let is_quiet = !last.is_scheduled_reminder() && now < left_at + QUIET;
    (day_of(left_at) < step && !is_quiet).then_some(step)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::super::mails::Lane;
    use super::*;

    const DUE: Date = date(2027, 1, 15);

    fn at(day: i8, hour: i8) -> Timestamp {
        ALGIERS
            .to_timestamp(date(2027, 1, day).at(hour, 0, 0, 0))
            .unwrap()
    }

    fn mail(step: Option<i8>, state: State, time: Timestamp) -> BillMail {
        BillMail {
            bill_id: satim_payments::BillId::new(time),
            reminder_on: step.map(|day| date(2027, 1, day)),
            state,
            created_at: time,
            ended_at: (state != State::Waiting).then_some(time),
            lane: step.map_or(Lane::Bulk, |_| Lane::Automatic),
            tries: 0,
            silences: 0,
            try_at: time,
        }
    }

    fn due(mails: &[BillMail], now: Timestamp) -> Option<i8> {
        step_due(DUE, &[-3, 0, 1, 7], mails, now).map(Date::day)
    }

    #[test]
    fn b5_only_the_latest_step_is_due_and_only_once() {
        let mut mails = vec![mail(None, State::Sent, at(2, 10))];
        assert_eq!(due(&mails, at(11, 10)), None);
        assert_eq!(due(&mails, at(12, 10)), Some(12));
        mails.push(mail(Some(12), State::Waiting, at(12, 10)));
        assert_eq!(due(&mails, at(15, 10)), Some(15));
        mails.push(mail(Some(15), State::Unknown, at(15, 17)));
        assert_eq!(due(&mails, at(15, 18)), None);
        assert_eq!(due(&mails, at(16, 8)), Some(16));
        assert_eq!(due(&mails, at(30, 8)), Some(22));
    }

    #[test]
    fn no_reminder_comes_before_the_first_mail_or_right_after_it() {
        assert_eq!(due(&[], at(22, 10)), None);
        for state in [State::Waiting, State::Skipped, State::Refused] {
            assert_eq!(due(&[mail(None, state, at(2, 10))], at(22, 10)), None);
        }
        let on_the_eve = [mail(None, State::Sent, at(11, 18))];
        assert_eq!(due(&on_the_eve, at(12, 8)), None);
        assert_eq!(due(&on_the_eve, at(13, 8)), Some(12));
        assert_eq!(
            due(&[mail(None, State::Sent, at(17, 10))], at(21, 10)),
            None
        );
    }

    #[test]
    fn the_night_waits_for_the_morning() {
        assert_eq!(in_daytime(at(3, 2)), at(3, 8));
        assert_eq!(in_daytime(at(3, 19)), at(3, 19));
        assert_eq!(in_daytime(at(3, 20)), at(4, 8));
    }
}
