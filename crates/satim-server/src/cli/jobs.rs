use std::process::ExitCode;

use anyhow::{Context, bail};
use satim_inbox::{Database, Discard, JobFilter, JobId, JobRecord, JobState, Replay};
use serde_json::json;

use super::layout::{self, Table, count, time};
use super::period::Bounds;
use super::{Output, actor, existing};
use crate::web::JobView;

/// List, show, replay and discard background jobs, dead letters above all
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  satim jobs list --state dead
  satim jobs show job_42
  satim jobs replay --dead --from 2027-01-15
  satim jobs discard job_42")]
pub(super) enum Command {
    /// List jobs, newest first
    #[command(after_help = "Example:\n  satim jobs list --state dead --kind webhook:shop")]
    List {
        /// pending, running, done, dead or discarded
        #[arg(long)]
        state: Option<JobState>,
        /// One kind, such as webhook:shop, or a whole family, such as webhook:
        #[arg(long)]
        kind: Option<String>,
        /// How many to list, 100 at most
        #[arg(long, default_value_t = 50)]
        limit: usize,
        /// Go on from where another list stopped
        #[arg(long)]
        cursor: Option<JobId>,
    },
    /// Show one job and its tries
    #[command(after_help = "Example:\n  satim jobs show job_42")]
    Show {
        /// The job's id
        id: JobId,
    },
    /// Have the service run a job again, or every dead one. An event keeps its id
    #[command(after_help = "Examples:
  satim jobs replay job_42
  satim jobs replay --dead
  satim jobs replay --dead --from 2027-01-15 --to 2027-01-17")]
    Replay {
        /// The job's id
        #[arg(required_unless_present_any = ["dead", "from", "to"], conflicts_with_all = ["dead", "from", "to"])]
        id: Option<JobId>,
        /// Every dead job, or those that died in the period
        #[arg(long)]
        dead: bool,
        #[command(flatten)]
        died: Bounds,
    },
    /// Give up a dead job. It is kept, with your name and the time, but is no longer a dead letter
    #[command(after_help = "Example:\n  satim jobs discard job_42")]
    Discard {
        /// The job's id
        id: JobId,
    },
}

pub(super) async fn run(
    command: Command,
    target: &existing::Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    existing::with_merchant(target, async |_, merchant| {
        let database = &merchant.database;
        match command {
            Command::List {
                state,
                kind,
                limit,
                cursor,
            } => {
                let mut filter = JobFilter::default();
                (filter.state, filter.kind) = (state, kind);
                list(database, &filter, cursor, limit, output).await
            }
            Command::Show { id } => {
                let job = find(database, id).await?;
                let text = describe(&job);
                Ok(output.print(&JobView::from(job), text)?)
            }
            Command::Discard { id } => discard(database, id, output).await,
            Command::Replay { id: Some(id), .. } => replay(database, id, output).await,
            Command::Replay { died, .. } => {
                let Bounds { from, to } = died.in_order()?;
                let replayed = database.replay_dead(from, to).await?;
                Ok(output.print(
                    &json!({ "replayed": replayed }),
                    format_args!("Replayed {}.", count(replayed, "dead job")),
                )?)
            }
        }
    })
    .await?;
    Ok(ExitCode::SUCCESS)
}

async fn find(database: &Database, id: JobId) -> anyhow::Result<JobRecord> {
    database
        .job(id)
        .await?
        .with_context(|| format!("there is no {id}"))
}

async fn list(
    database: &Database,
    filter: &JobFilter,
    cursor: Option<JobId>,
    limit: usize,
    output: Output,
) -> anyhow::Result<()> {
    let page = database.jobs(filter, cursor, limit).await?;
    let mut table = Table::headed(&[
        "ID",
        "CREATED (ALGIERS)",
        "KIND",
        "STATE",
        ">RUNS",
        "EVENT",
        "LAST ERROR",
    ]);
    for job in &page.jobs {
        let [event, error] =
            [&job.event_type, &job.last_error].map(|text| text.as_deref().unwrap_or_default());
        table.row(&[
            &job.id,
            &time(job.created_at),
            &job.kind,
            &job.state,
            &job.runs,
            &event,
            &error,
        ]);
    }
    let text = if page.jobs.is_empty() {
        "No job matches.".into()
    } else {
        format!("{table}{}", layout::more(page.next_cursor))
    };
    let data: Vec<_> = page.jobs.into_iter().map(JobView::from).collect();
    Ok(output.print(
        &json!({ "data": data, "next_cursor": page.next_cursor.map(|id| id.to_string()) }),
        text,
    )?)
}

fn describe(job: &JobRecord) -> String {
    let mut facts = Table::default();
    facts.row(&[&"Job", &job.id]);
    facts.row(&[&"Kind", &job.kind]);
    facts.row(&[&"State", &job.state]);
    facts.fact("Event", job.event_id.as_ref());
    facts.fact("Event type", job.event_type.as_ref());
    facts.fact("About", job.subject.as_ref().or(job.key.as_ref()));
    facts.row(&[&"Created", &time(job.created_at)]);
    facts.row(&[&"Runs", &job.runs]);
    facts.fact("Due", job.run_at.map(time));
    facts.fact("Finished", job.finished_at.map(time));
    facts.fact("Discarded", job.discarded_at.map(time));
    facts.fact("Discarded by", job.discarded_by.as_ref());
    facts.fact("Last error", job.last_error.as_ref());
    if job.attempts.is_empty() {
        return facts.to_string();
    }
    let mut tries = Table::headed(&["TRIED (ALGIERS)", ">TOOK", "RESULT", "REPLY"]);
    for attempt in &job.attempts {
        let status = attempt.status.map(|status| format!("HTTP {status}"));
        let result = attempt
            .error
            .clone()
            .or(status)
            .unwrap_or_else(|| "done".into());
        let took = format!("{} ms", attempt.duration.as_millis());
        tries.row(&[
            &time(attempt.started_at),
            &took,
            &result,
            &attempt.excerpt.as_deref().unwrap_or_default(),
        ]);
    }
    format!("{facts}\n\n{tries}")
}

async fn replay(database: &Database, id: JobId, output: Output) -> anyhow::Result<()> {
    match database.replay(id).await? {
        Replay::Running => bail!("{id} is running now"),
        Replay::WebhookRemoved => bail!("{id} is a delivery to a webhook that has been removed"),
        Replay::AlreadyApplied => bail!("{id} has had its effect, which must not happen twice"),
        _ => Ok(output.print(
            &JobView::from(find(database, id).await?),
            format_args!("Replayed {id}."),
        )?),
    }
}

async fn discard(database: &Database, id: JobId, output: Output) -> anyhow::Result<()> {
    let text = match database.discard(id, &actor::name()).await? {
        Discard::NotDead(state) => bail!("{id} is {state}, and only a dead job can be discarded"),
        Discard::AlreadyDiscarded => format!("{id} was discarded already."),
        _ => format!("Discarded {id}. `satim jobs replay {id}` can still run it."),
    };
    Ok(output.print(&JobView::from(find(database, id).await?), text)?)
}
