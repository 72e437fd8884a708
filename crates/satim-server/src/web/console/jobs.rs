//! Deliveries to the shop, and dead letters of every kind.

use std::collections::BTreeMap;

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use jiff::{SignedDuration, Timestamp};
use satim_inbox::{Discard, JobFilter, JobId, JobRecord, JobState, Replay, Webhook};
use satim_payments::{ErrorKind, Payment};

use super::PAGE_SIZE;
use super::access::Session;
use super::failure::{Answer, Failure};
use super::frame::{Frame, Notice};
use super::visit::Visit;
use crate::service::Merchant;
use crate::web::page;

/// What the kind of every delivery begins with.
const DELIVERIES: &str = "webhook:";
const VIEWS: [&str; 3] = ["all", "waiting", "dead"];
/// A shop that only restarts has had its third try by then.
const FAILING_AFTER: SignedDuration = SignedDuration::from_mins(5);

#[derive(Template)]
#[template(path = "console/jobs.html")]
struct ListPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    view: &'a str,
    dead: u64,
    jobs: Vec<(JobRecord, Option<Payment>)>,
    next_cursor: Option<JobId>,
    webhooks: &'a [Webhook],
    failing: BTreeMap<&'a str, Timestamp>,
}

#[derive(Template)]
#[template(path = "console/job.html")]
struct JobPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    payment: Option<Payment>,
    can_be_replayed: bool,
    job: JobRecord,
}

pub(super) async fn list(Extension(visit): Extension<Visit>) -> Answer {
    let (frame, merchant) = (visit.frame(), visit.merchant()?);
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
    let found = merchant.database.jobs(&filter, cursor, PAGE_SIZE).await?;
    let mut jobs = Vec::new();
    for job in found.jobs {
        let payment = payment_of(&visit, &job).await?;
        jobs.push((job, payment));
    }
    let dead = merchant.database.stats().await?.dead;
    // The list says how these ended, so none of them is green.
    let notice = match visit.field("done") {
        "all-replayed" if dead > 0 => Some(("some-dead", "bad")),
        done @ ("all-replayed" | "tested") => Some((done, "open")),
        _ => None,
    };
    let template = ListPage {
        notice: notice.map(|(name, tone)| Notice::done(&frame, name, tone)),
        frame,
        view,
        dead,
        jobs,
        failing: failing_webhooks(merchant).await?,
        next_cursor: found.next_cursor,
        webhooks: merchant.outbox.webhooks(),
    };
    Ok(page::render(StatusCode::OK, &template))
}

pub(super) async fn show(Extension(visit): Extension<Visit>, Path(id): Path<String>) -> Answer {
    let frame = visit.frame();
    let job = visit
        .merchant()?
        .database
        .job(job_id(&id)?)
        .await?
        .ok_or(Failure::NotFound)?;
    let template = JobPage {
        notice: outcome_of_request(&frame, &job),
        frame,
        payment: payment_of(&visit, &job).await?,
        can_be_replayed: matches!(job.state, JobState::Dead | JobState::Discarded)
            || (job.kind.starts_with(DELIVERIES) && job.state != JobState::Running),
        job,
    };
    Ok(page::render(StatusCode::OK, &template))
}

pub(super) async fn replay(Extension(visit): Extension<Visit>, Path(id): Path<String>) -> Answer {
    let id = job_id(&id)?;
    let done = match visit.merchant()?.database.replay(id).await? {
        Replay::Queued => "replayed",
        Replay::Running => "running",
        Replay::WebhookRemoved => "removed",
        Replay::AlreadyApplied => "applied",
        _ => return Err(Failure::NotFound),
    };
    Ok(visit.redirect(&format!("/deliveries/{id}?done={done}")))
}

pub(super) async fn discard(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    let (database, id) = (&visit.merchant()?.database, job_id(&id)?);
    match database.discard(id, session.name()).await? {
        Discard::NotFound => Err(Failure::NotFound),
        _ => Ok(visit.redirect(&format!("/deliveries/{id}?done=discarded"))),
    }
}

pub(super) async fn replay_dead(Extension(visit): Extension<Visit>) -> Answer {
    visit.merchant()?.database.replay_dead(None, None).await?;
    Ok(visit.redirect("/deliveries?done=all-replayed"))
}

pub(super) async fn send_test(Extension(visit): Extension<Visit>) -> Answer {
    let outbox = &visit.merchant()?.outbox;
    let webhook = outbox
        .webhooks()
        .iter()
        .find(|webhook| webhook.name() == visit.field("webhook"));
    outbox
        .send_test(webhook.ok_or(Failure::NotFound)?.name())
        .await?;
    Ok(visit.redirect("/deliveries?done=tested"))
}

/// The webhooks that have been failing for long enough to need a person, and since when.
pub(super) async fn failing_webhooks(
    merchant: &Merchant,
) -> Result<BTreeMap<&str, Timestamp>, Failure> {
    let (now, mut failing) = (merchant.database.now(), BTreeMap::new());
    for webhook in merchant.outbox.webhooks() {
        let since = merchant.outbox.failing_since(webhook).await?;
        let since = since.filter(|since| now.duration_since(*since) >= FAILING_AFTER);
        failing.extend(since.map(|since| (webhook.name(), since)));
    }
    Ok(failing)
}

/// The address only says what was asked for. What came of it is read from the job.
fn outcome_of_request(frame: &Frame, job: &JobRecord) -> Option<Notice> {
    let (name, tone) = match (frame.visit.field("done"), job.state) {
        ("applied", _) => ("applied", "bad"),
        ("removed", _) => ("replay-removed", "bad"),
        ("discarded", JobState::Discarded) => ("discarded", "wait"),
        ("running", JobState::Running) => ("running", "wait"),
        ("replayed", JobState::Done) => ("replay-succeeded", "good"),
        ("replayed", JobState::Dead) => ("replay-failed", "bad"),
        // A replay starts the count of tries again.
        ("replayed", JobState::Pending) if job.tries > 0 => ("replay-failed", "bad"),
        ("replayed", JobState::Pending | JobState::Running) => ("replayed", "wait"),
        _ => return None,
    };
    Some(Notice::done(frame, name, tone))
}

/// The payment that a job is about. An event from a source may have any subject.
async fn payment_of(visit: &Visit, job: &JobRecord) -> Result<Option<Payment>, Failure> {
    let subject = job.subject.as_ref().or(job.key.as_ref());
    let (Some(id), Ok(payments)) = (subject.and_then(|it| it.parse().ok()), visit.payments())
    else {
        return Ok(None);
    };
    match payments.get(&id).await {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        payment => Ok(Some(payment?)),
    }
}

fn job_id(text: &str) -> Result<JobId, Failure> {
    text.parse().or(Err(Failure::NotFound))
}
