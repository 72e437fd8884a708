//! Jobs, dead letters above all, which can be replayed or discarded.

use axum::Json;
use axum::http::StatusCode;
use jiff::Timestamp;
use satim_inbox::{Database, Discard, JobAttempt, JobFilter, JobId, JobRecord, JobState, Replay};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::input::{Body, Id, Nothing, Parameters};
use super::list::{DEFAULT_PAGE_SIZE, List};
use super::{schemas, values};
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new()
        .routes(routes!(list_jobs))
        .routes(routes!(get_job))
        .routes(routes!(replay_job))
        .routes(routes!(discard_job))
        .routes(routes!(replay_dead_jobs))
}

/// A piece of background work, such as the delivery of one event to one webhook.
#[derive(Serialize, ToSchema)]
#[schema(as = Job)]
pub(crate) struct JobView {
    #[schema(example = "job_42")]
    id: String,
    #[schema(example = "webhook:shop")]
    kind: String,
    #[schema(value_type = schemas::JobState)]
    state: &'static str,
    /// The event that it is about, if any.
    event_id: Option<String>,
    event_type: Option<String>,
    /// The payment that its event is about, if any.
    subject: Option<String>,
    /// Tries since its last good run or replay.
    tries: u32,
    /// How many times in all a worker has taken it, good runs included.
    runs: u64,
    last_error: Option<String>,
    created_at: Timestamp,
    /// When it is due, if it is pending.
    run_at: Option<Timestamp>,
    /// When it became done or dead.
    finished_at: Option<Timestamp>,
    /// Who last discarded it. A replay leaves this on the record.
    discarded_by: Option<String>,
    /// When that was.
    discarded_at: Option<Timestamp>,
    /// Its latest failed tries and deliveries, oldest first.
    attempts: Vec<AttemptView>,
}

/// One try of a job.
#[derive(Serialize, ToSchema)]
#[schema(as = JobAttempt)]
struct AttemptView {
    started_at: Timestamp,
    duration_ms: u64,
    /// The HTTP status, if a server answered.
    status: Option<u16>,
    error: Option<String>,
    /// How a refusal's body began. This is the other server's text: escape it.
    excerpt: Option<String>,
}

impl From<JobRecord> for JobView {
    fn from(job: JobRecord) -> Self {
        Self {
            id: job.id.to_string(),
            kind: job.kind,
            state: job.state.as_str(),
            event_id: job.event_id,
            event_type: job.event_type,
            subject: job.subject,
            tries: job.tries,
            runs: job.runs,
            last_error: job.last_error,
            created_at: job.created_at,
            run_at: job.run_at,
            finished_at: job.finished_at,
            discarded_by: job.discarded_by,
            discarded_at: job.discarded_at,
            attempts: job.attempts.into_iter().map(AttemptView::from).collect(),
        }
    }
}

impl From<JobAttempt> for AttemptView {
    fn from(attempt: JobAttempt) -> Self {
        Self {
            started_at: attempt.started_at,
            duration_ms: attempt.duration.as_millis() as u64,
            status: attempt.status,
            error: attempt.error,
            excerpt: attempt.excerpt,
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct JobQuery {
    /// `dead` gives the dead letters.
    #[serde(default, deserialize_with = "values::parsed")]
    #[param(value_type = Option<schemas::JobState>)]
    state: Option<JobState>,
    /// One kind, such as `webhook:shop`, or a whole family, such as `webhook:`.
    kind: Option<String>,
    #[serde(default, deserialize_with = "values::limit")]
    #[param(minimum = 1, maximum = 100, default = 50)]
    limit: Option<usize>,
    /// The `next_cursor` of the page before.
    #[serde(default, deserialize_with = "values::parsed")]
    #[param(value_type = Option<String>)]
    cursor: Option<JobId>,
}

/// List jobs, newest first
#[utoipa::path(get, path = "/v1/jobs", tag = "Jobs", security(("api_key" = ["read"])), params(JobQuery), responses(
    (status = 200, description = "A page of jobs", body = schemas::JobList),
))]
async fn list_jobs(
    caller: Caller<needs::Read>,
    Parameters(query): Parameters<JobQuery>,
) -> Result<Json<List<JobView>>, Problem> {
    let mut filter = JobFilter::default();
    (filter.state, filter.kind) = (query.state, query.kind);
    let limit = query.limit.unwrap_or(DEFAULT_PAGE_SIZE);
    let page = caller
        .merchant()
        .database
        .jobs(&filter, query.cursor, limit)
        .await?;
    let data = page.jobs.into_iter().map(JobView::from).collect();
    Ok(Json(List {
        data,
        next_cursor: page.next_cursor.map(|id| id.to_string()),
    }))
}

/// Get a job
#[utoipa::path(get, path = "/v1/jobs/{id}", tag = "Jobs", security(("api_key" = ["read"])), params(("id" = String, Path)), responses(
    (status = 200, description = "The job as it stands", body = JobView),
))]
async fn get_job(
    caller: Caller<needs::Read>,
    Id(id): Id<JobId>,
    _: Parameters<Nothing>,
) -> Result<Json<JobView>, Problem> {
    view(&caller.merchant().database, id).await
}

async fn view(database: &Database, id: JobId) -> Result<Json<JobView>, Problem> {
    let job = database.job(id).await?;
    Ok(Json(job.ok_or_else(|| Problem::not_found("job"))?.into()))
}

/// Run a job again
///
/// A delivery is made under the same event id, even if it had succeeded.
#[utoipa::path(post, path = "/v1/jobs/{id}/replay", tag = "Jobs", security(("api_key" = ["webhooks"])), params(("id" = String, Path)), responses(
    (status = 200, description = "The job, due now", body = JobView),
))]
async fn replay_job(
    caller: Caller<needs::Webhooks>,
    Id(id): Id<JobId>,
    _: Body<Nothing>,
) -> Result<Json<JobView>, Problem> {
    let conflict = |code, detail| Err(Problem::new(StatusCode::CONFLICT, code, detail));
    match caller.merchant().database.replay(id).await? {
        Replay::Running => conflict("job_running", "the job is running now"),
        Replay::WebhookRemoved => conflict(
            "webhook_removed",
            "the job is a delivery to a webhook that has been removed",
        ),
        Replay::AlreadyApplied => conflict(
            "job_applied",
            "the job has had its effect, which must not happen twice",
        ),
        _ => view(&caller.merchant().database, id).await,
    }
}

/// Give up a dead job
///
/// It is kept, but no longer counts as a dead letter. Repeating the request changes nothing.
#[utoipa::path(post, path = "/v1/jobs/{id}/discard", tag = "Jobs", security(("api_key" = ["webhooks"])), params(("id" = String, Path)), responses(
    (status = 200, description = "The job, discarded", body = JobView),
))]
async fn discard_job(
    caller: Caller<needs::Webhooks>,
    Id(id): Id<JobId>,
    _: Body<Nothing>,
) -> Result<Json<JobView>, Problem> {
    match caller
        .merchant()
        .database
        .discard(id, caller.actor())
        .await?
    {
        Discard::NotDead(state) => Err(Problem::new(
            StatusCode::CONFLICT,
            "job_not_dead",
            format_args!("the job is {state}, and only a dead job can be discarded"),
        )),
        _ => view(&caller.merchant().database, id).await,
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ReplayRequest {
    /// Dead since this time or later. A date means the start of that day in Algiers.
    #[serde(default, deserialize_with = "values::period_start")]
    #[schema(value_type = Option<String>, example = "2027-01-01")]
    from: Option<Timestamp>,
    /// Dead before this time. A date includes that day in Algiers.
    #[serde(default, deserialize_with = "values::period_end")]
    #[schema(value_type = Option<String>, example = "2027-01-31")]
    to: Option<Timestamp>,
}

#[derive(Serialize, ToSchema)]
struct Replayed {
    /// How many jobs are due again.
    replayed: u64,
}

/// Run every dead job of a period again
#[utoipa::path(post, path = "/v1/jobs/replay", tag = "Jobs", security(("api_key" = ["webhooks"])), request_body = ReplayRequest, responses(
    (status = 200, description = "They are due now", body = inline(Replayed)),
))]
async fn replay_dead_jobs(
    caller: Caller<needs::Webhooks>,
    Body(period): Body<ReplayRequest>,
) -> Result<Json<Replayed>, Problem> {
    let replayed = caller
        .merchant()
        .database
        .replay_dead(period.from, period.to)
        .await?;
    Ok(Json(Replayed { replayed }))
}
