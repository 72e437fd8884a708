//! Deliveries to the shop, and dead letters of every kind.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use satim_inbox::{JobFilter, JobId, JobRecord, JobState, Replay, Webhook};
use satim_payments::PaymentId;

use super::PAGE_SIZE;
use super::failure::{Answer, Failure};
use super::frame::{Frame, Notice};
use super::visit::Visit;
use crate::web::page;

/// What the kind of every delivery begins with.
const DELIVERIES: &str = "webhook:";
const VIEWS: [&str; 3] = ["all", "waiting", "dead"];
const NOTICES: [(&str, &str); 5] = [
    ("replayed", "good"),
    ("all-replayed", "good"),
    ("tested", "good"),
    ("running", "wait"),
    ("applied", "bad"),
];

#[derive(Template)]
#[template(path = "console/jobs.html")]
struct ListPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    view: &'a str,
    dead: u64,
    jobs: Vec<JobRecord>,
    next_cursor: Option<JobId>,
    webhooks: &'a [Webhook],
}

#[derive(Template)]
#[template(path = "console/job.html")]
struct JobPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    payment: Option<PaymentId>,
    can_be_replayed: bool,
    job: JobRecord,
}

pub(super) async fn list(Extension(visit): Extension<Visit>) -> Answer {
    let (frame, service) = (visit.frame(), &visit.console.service);
    let view = VIEWS
        .into_iter()
        .find(|view| *view == visit.field("show"))
        .unwrap_or(VIEWS[0]);
    let mut filter = JobFilter::default();
    (filter.state, filter.kind) = match view {
        "dead" => (Some(JobState::Dead), None),
        "waiting" => (Some(JobState::Pending), Some(DELIVERIES.into())),
        _ => (None, Some(DELIVERIES.into())),
    };
    let cursor = visit.field("cursor").parse().ok();
    let found = service.database.jobs(&filter, cursor, PAGE_SIZE).await?;
    let template = ListPage {
        notice: frame.notice(&NOTICES),
        frame,
        view,
        dead: service.database.stats().await?.dead,
        jobs: found.jobs,
        next_cursor: found.next_cursor,
        webhooks: service.outbox.webhooks(),
    };
    Ok(page::render(StatusCode::OK, &template))
}

pub(super) async fn show(Extension(visit): Extension<Visit>, Path(id): Path<String>) -> Answer {
    let frame = visit.frame();
    let job = visit
        .console
        .service
        .database
        .job(job_id(&id)?)
        .await?
        .ok_or(Failure::NotFound)?;
    let template = JobPage {
        notice: frame.notice(&NOTICES),
        frame,
        payment: job
            .subject
            .as_ref()
            .or(job.key.as_ref())
            .and_then(|id| id.parse().ok()),
        can_be_replayed: job.state == JobState::Dead
            || (job.kind.starts_with(DELIVERIES) && job.state != JobState::Running),
        job,
    };
    Ok(page::render(StatusCode::OK, &template))
}

pub(super) async fn replay(Extension(visit): Extension<Visit>, Path(id): Path<String>) -> Answer {
    let id = job_id(&id)?;
    let done = match visit.console.service.database.replay(id).await? {
        Replay::Queued => "replayed",
        Replay::Running => "running",
        Replay::AlreadyApplied => "applied",
        _ => return Err(Failure::NotFound),
    };
    Ok(visit.redirect(&format!("/deliveries/{id}?done={done}")))
}

pub(super) async fn replay_dead(Extension(visit): Extension<Visit>) -> Answer {
    visit
        .console
        .service
        .database
        .replay_dead(None, None)
        .await?;
    Ok(visit.redirect("/deliveries?done=all-replayed"))
}

pub(super) async fn send_test(Extension(visit): Extension<Visit>) -> Answer {
    let outbox = &visit.console.service.outbox;
    let webhook = outbox
        .webhooks()
        .iter()
        .find(|webhook| webhook.name() == visit.field("webhook"));
    outbox
        .send_test(webhook.ok_or(Failure::NotFound)?.name())
        .await?;
    Ok(visit.redirect("/deliveries?done=tested"))
}

fn job_id(text: &str) -> Result<JobId, Failure> {
    text.parse().or(Err(Failure::NotFound))
}
