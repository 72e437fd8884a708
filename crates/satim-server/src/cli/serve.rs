use std::net::SocketAddr;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use tokio::net::{TcpListener, TcpSocket};
use tokio_util::sync::CancellationToken;

use super::signals::stop_requested;
use crate::cli::logs;
use crate::service::{Service, terminals};
use crate::settings::Settings;
use crate::web;

/// How many clients may wait to be accepted. Past the usual 128, each would lose a second or more.
const BACKLOG: u32 = 4096;

/// Run the service. It migrates the database at start, and drains on SIGTERM
#[derive(clap::Args)]
#[command(after_help = "Example:\n  satim serve --config /etc/satim/satim.toml")]
pub(super) struct Arguments {
    /// Answer requests but run no jobs. Another instance must run them
    #[arg(long)]
    no_worker: bool,
}

pub(super) async fn run(arguments: Arguments, config: &Path) -> anyhow::Result<ExitCode> {
    let mut settings = Settings::load(config)?;
    logs::start(settings.log);
    let listener = listen(settings.listen)?;
    // Port 0 has only now become a number.
    settings.listen = listener.local_addr()?;
    let service = Service::open(settings).await?;
    match service.vault.rotate(&service.database).await? {
        0 => {}
        secrets => tracing::info!(
            secrets,
            "every secret is now encrypted under the first of encryption_keys"
        ),
    }
    terminals::note_at_start(&service.home()).await;
    prepare(&service, listener, !arguments.no_worker)?.await;
    Ok(ExitCode::SUCCESS)
}

pub(super) fn listen(address: SocketAddr) -> anyhow::Result<TcpListener> {
    let bind = || {
        let socket = match address {
            SocketAddr::V4(_) => TcpSocket::new_v4()?,
            SocketAddr::V6(_) => TcpSocket::new_v6()?,
        };
        // A restart must not wait for old connections. On Windows the option means something else.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    bind().with_context(|| format!("cannot listen on {address}"))
}

/// Does all that can fail, and gives the future that serves until a signal comes.
pub(super) fn prepare(
    service: &Service,
    listener: TcpListener,
    runs_jobs: bool,
) -> anyhow::Result<impl Future<Output = ()>> {
    let router = web::router(service)?;
    let worker = Some(service.worker()?).filter(|_| runs_jobs);
    let stop = stop_requested()?;
    for source in service.home().intake.unheard_sources() {
        tracing::warn!(
            source,
            "no webhook wants this source's events: they will only be in /v1/events"
        );
    }
    tracing::info!(address = %listener.local_addr()?, version = env!("CARGO_PKG_VERSION"), "listening");

    Ok(async move {
        // Requests in flight may be waiting for a job, so the worker stops after them.
        let drained = CancellationToken::new();
        let following = tokio::spawn(service.clone().follow());
        let alerts = tokio::spawn(service.clone().keep_watch());
        let backups = tokio::spawn(service.clone().back_up_on_schedule());
        let worker =
            worker.map(|worker| tokio::spawn(worker.run(drained.clone().cancelled_owned())));
        let stop = async {
            stop.await;
            tracing::info!("stopping, once what is in flight has finished");
        };
        web::serve(listener, router, stop).await;
        alerts.abort();
        backups.abort();
        drained.cancel();
        if let Some(worker) = worker {
            tracing::info!("waiting for the jobs that are running");
            drop(worker.await);
        }
        following.abort();
        service.database.close().await;
        tracing::info!("stopped");
    })
}
