//! The page on which a merchant chooses what satim does by itself.

use askama::Template;
use axum::Extension;

use super::access::Session;
use super::failure::{Answer, Failure};
use super::frame::{Frame, Notice};
use super::visit::{Visit, form_page};
use crate::service::preferences::{ERASE_AFTER_DAYS, MAX_REMINDERS, Preferences, REMIND_DAYS};
use crate::text::digits;

const USUAL_PERIODS_IN_DAYS: [u32; 5] = [90, 365, 730, 1825, 3650];

#[derive(Template)]
#[template(path = "console/preferences.html")]
struct PreferencesPage<'a> {
    frame: Frame<'a>,
    form: Form,
    periods: Vec<u32>,
    notice: Option<Notice>,
    fault: Option<String>,
    faulty_field: &'static str,
}

struct Form {
    send_receipts: bool,
    days_before: String,
    on_the_day: bool,
    days_after: String,
    erase_after_days: Option<u32>,
    /// The period that was stored when the page was drawn. An old tab must not undo a change to it.
    seen_period: Option<u32>,
}

pub(super) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    let stored = Preferences::read(visit.payments()?.database().into()).await?;
    Ok(page(&visit, Form::of(&stored), None))
}

pub(super) async fn save(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    visit.payments()?;
    let form = Form::as_sent(&visit)?;
    let remind_days = match form.remind_days() {
        Ok(days) => days,
        Err(field) => return Ok(page(&visit, form, Some(field))),
    };
    let erases_more =
        (form.erase_after_days).is_some_and(|days| form.seen_period.is_none_or(|seen| days < seen));
    if erases_more && visit.sent("understood").is_none() {
        return Ok(page(&visit, form, Some("understood")));
    }
    let edit = |it: &mut Preferences| {
        (it.send_receipts, it.remind_days) = (form.send_receipts, remind_days);
        if form.erase_after_days != form.seen_period {
            it.erase_after_days = form.erase_after_days;
        }
    };
    let service = &visit.console.service;
    service
        .change_preferences(visit.merchant()?, &session.person.name, edit)
        .await?;
    Ok(visit.redirect("/preferences?done=preferences"))
}

fn page(visit: &Visit, form: Form, faulty_field: Option<&'static str>) -> axum::response::Response {
    let (frame, t) = (visit.frame(), visit.t());
    let most = |number: usize| number.to_string();
    let fault = faulty_field.map(|field| match field {
        "understood" => t.get("console-preferences-not-understood"),
        "reminders" => t.with(
            "console-preferences-too-many",
            &[("most", &most(MAX_REMINDERS))],
        ),
        "days_before" => t.with(
            "console-preferences-bad-days",
            &[("most", &most(REMIND_DAYS.start().unsigned_abs().into()))],
        ),
        _ => t.with(
            "console-preferences-bad-days",
            &[("most", &most(REMIND_DAYS.end().unsigned_abs().into()))],
        ),
    });
    let mut periods = Vec::from_iter(USUAL_PERIODS_IN_DAYS.into_iter().chain(form.seen_period));
    periods.sort_unstable();
    periods.dedup();
    let page = PreferencesPage {
        notice: frame.notice(&[("preferences", "good")]),
        frame,
        form,
        periods,
        fault,
        faulty_field: faulty_field.unwrap_or_default(),
    };
    form_page(faulty_field.is_some(), &page)
}

impl PreferencesPage<'_> {
    /// The API can set any number of days.
    fn period(&self, days: &u32) -> String {
        match USUAL_PERIODS_IN_DAYS.contains(days) {
            true => self.frame.name("preferences-period", days),
            false => (self.frame.t).with(
                "console-preferences-period-other",
                &[("days", &days.to_string())],
            ),
        }
    }
}

impl Form {
    fn of(stored: &Preferences) -> Self {
        let listed = |sign: i16| {
            let days = stored.remind_days.iter().filter(|it| it.signum() == sign);
            Vec::from_iter(days.map(|it| it.abs().to_string())).join(", ")
        };
        Self {
            send_receipts: stored.send_receipts,
            days_before: listed(-1),
            on_the_day: stored.remind_days.contains(&0),
            days_after: listed(1),
            erase_after_days: stored.erase_after_days,
            seen_period: stored.erase_after_days,
        }
    }

    fn as_sent(visit: &Visit) -> Result<Self, Failure> {
        let erase_after_days = visit.parsed("erase_after_days")?;
        if erase_after_days.is_some_and(|it| !ERASE_AFTER_DAYS.contains(&it)) {
            return Err(Failure::UnreadableForm);
        }
        Ok(Self {
            send_receipts: visit.sent("send_receipts").is_some(),
            days_before: visit.field("days_before").into(),
            on_the_day: visit.sent("on_the_day").is_some(),
            days_after: visit.field("days_after").into(),
            erase_after_days,
            seen_period: visit.parsed("seen_period")?,
        })
    }

    /// Fails with the field at fault.
    fn remind_days(&self) -> Result<Vec<i16>, &'static str> {
        let mut days = typed_days(&self.days_before, -1).ok_or("days_before")?;
        days.extend(self.on_the_day.then_some(0));
        days.extend(typed_days(&self.days_after, 1).ok_or("days_after")?);
        days.sort_unstable();
        days.dedup();
        (days.len() <= MAX_REMINDERS)
            .then_some(days)
            .ok_or("reminders")
    }
}

/// Whole numbers, between commas, semicolons or spaces of either script.
fn typed_days(typed: &str, sign: i16) -> Option<Vec<i16>> {
    let typed = String::from_iter(typed.chars().filter_map(digits::western));
    let words = typed.split(|it: char| it.is_whitespace() || ",;،؛".contains(it));
    let day = |word: &str| {
        let day = i16::try_from(word.parse::<u16>().ok()?).ok()? * sign;
        REMIND_DAYS.contains(&day).then_some(day)
    };
    words.filter(|it| !it.is_empty()).map(day).collect()
}
