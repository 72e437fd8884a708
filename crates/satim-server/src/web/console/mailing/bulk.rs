//! Sending all the bills of an import, or all that are open, and watching them leave.

use askama::Template;
use axum::Extension;
use axum::http::StatusCode;
use axum::http::header::REFRESH;
use axum::response::IntoResponse;
use satim_billing::{Bill, BillId};

use super::{chosen_import, mailing_of, obstacle, unless_refused};
use crate::service::mailing::Progress;
use crate::service::preferences::Preferences;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::{Frame, Notice};
use crate::web::console::visit::{Visit, with_query};
use crate::web::page;

const REFRESH_SECONDS: &str = "5";
const NOTICES: [(&str, &str); 1] = [("mails-cancelled", "open")];

#[derive(Template)]
#[template(path = "console/mailing/send.html")]
struct SendPage<'a> {
    frame: Frame<'a>,
    progress: Progress,
    obstacle: Option<String>,
    how_long: String,
    remind_days: Vec<i16>,
}

#[derive(Template)]
#[template(path = "console/mailing/sending.html")]
struct SendingPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    progress: Progress,
    obstacle: Option<String>,
    how_long: String,
    /// Each with the name of its standing.
    unreached: Vec<(Bill, String)>,
}

impl Frame<'_> {
    /// A page about the same bills as this one.
    pub(in crate::web::console) fn with_import(&self, page: &str) -> String {
        with_query(
            &format!("{}{page}", self.root),
            [("import", self.visit.field("import"))],
        )
    }
}

impl SendPage<'_> {
    fn schedule(&self) -> String {
        let step = |days: &i16| {
            let key = match days.signum() {
                -1 => "console-send-day-before",
                0 => "console-send-day-of",
                _ => "console-send-day-after",
            };
            self.frame.t.with(key, &[("days", &days.abs().to_string())])
        };
        Vec::from_iter(self.remind_days.iter().map(step)).join(" · ")
    }
}

impl SendingPage<'_> {
    fn ended(&self) -> u64 {
        self.progress.sent + self.progress.unknown + self.progress.refused
    }

    /// Those that there are none of are left out.
    fn counts(&self) -> Vec<(&'static str, u64)> {
        let progress = &self.progress;
        let mut counts = vec![
            ("sent", progress.sent),
            ("waiting", progress.waiting),
            ("refused", progress.refused),
            ("unknown", progress.unknown),
            ("unsent", progress.unsent),
            ("no_address", progress.no_address),
        ];
        counts.retain(|(name, count)| *count > 0 || *name == "sent");
        counts
    }
}

pub(in crate::web::console) async fn ask(Extension(visit): Extension<Visit>) -> Answer {
    let mailing = mailing_of(&visit)?;
    let progress = mailing.progress(chosen_import(&visit)).await?;
    if progress.unsent == 0 {
        return Ok(to_progress(&visit, ""));
    }
    let database = &visit.merchant()?.database;
    let page = SendPage {
        frame: visit.frame(),
        obstacle: obstacle(&visit, &mailing),
        how_long: how_long(&visit, progress.unsent + progress.waiting)?,
        remind_days: Preferences::read(database.into()).await?.remind_days,
        progress,
    };
    Ok(page::render(StatusCode::OK, &page))
}

/// The form names the newest bill that it counted, so none that came since is sent unseen.
pub(in crate::web::console) async fn send(Extension(visit): Extension<Visit>) -> Answer {
    let last: BillId = visit.parsed("last")?.ok_or(Failure::UnreadableForm)?;
    unless_refused(
        mailing_of(&visit)?
            .send_all(chosen_import(&visit), Some(&last))
            .await,
    )?;
    Ok(to_progress(&visit, ""))
}

pub(in crate::web::console) async fn cancel(Extension(visit): Extension<Visit>) -> Answer {
    mailing_of(&visit)?
        .cancel_all(chosen_import(&visit))
        .await?;
    Ok(to_progress(&visit, "mails-cancelled"))
}

pub(in crate::web::console) async fn progress(Extension(visit): Extension<Visit>) -> Answer {
    let (frame, mailing, import) = (visit.frame(), mailing_of(&visit)?, chosen_import(&visit));
    let progress = mailing.progress(import).await?;
    let refresh = (progress.waiting > 0).then_some([(REFRESH, REFRESH_SECONDS)]);
    let page = SendingPage {
        notice: frame.notice(&NOTICES),
        obstacle: obstacle(&visit, &mailing),
        how_long: how_long(&visit, progress.waiting)?,
        unreached: match progress.refused + progress.unknown + progress.no_address {
            0 => Vec::new(),
            _ => mailing.unreached(import).await?,
        },
        progress,
        frame,
    };
    Ok((refresh, page::render(StatusCode::OK, &page)).into_response())
}

fn to_progress(visit: &Visit, done: &str) -> axum::response::Response {
    visit.redirect(&with_query(
        "/bills/sending",
        [("import", visit.field("import")), ("done", done)],
    ))
}

/// The least that these e-mails take: other merchants may be sending too.
fn how_long(visit: &Visit, mails: u64) -> Result<String, Failure> {
    let Some(settings) = &visit.merchant()?.settings.mail else {
        return Ok(String::new());
    };
    let minutes = mails.div_ceil(settings.per_minute.get().into());
    let (key, count) = match minutes {
        ..120 => ("console-send-minutes", minutes),
        _ => ("console-send-hours", minutes.div_ceil(60)),
    };
    let (count, pace) = (count.to_string(), settings.per_minute.to_string());
    Ok(visit.t().with(key, &[("count", &count), ("pace", &pace)]))
}
