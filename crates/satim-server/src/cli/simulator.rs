use std::net::SocketAddr;
use std::process::ExitCode;

use satim_simulator::{CALLBACK_SECRET, Login, Simulator, SimulatorBuilder, USERNAME};
use serde_json::json;

use super::{Output, serve, signals};
use crate::cli::logs;
use crate::settings::{Wait, listen_address};

/// Run the gateway's simulator alone
#[derive(clap::Args)]
#[command(after_help = "Example:\n  satim simulator --listen 127.0.0.1:9000")]
pub(super) struct Arguments {
    /// Where to listen. Its controls have no login, so keep it private
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8081", value_parser = listen_address)]
    listen: SocketAddr,
    /// How long each call to the gateway takes, such as 300ms
    #[arg(long, value_name = "DURATION", default_value = "0s")]
    latency: Wait,
    /// Another merchant's login, beside the default one. Repeat it for each
    #[arg(long = "login", value_name = "USER:PASSWORD:TERMINAL")]
    logins: Vec<Login>,
}

pub(super) async fn run(arguments: Arguments, output: Output) -> anyhow::Result<ExitCode> {
    logs::start(logs::WARNINGS);
    let stop = signals::stop_requested()?;
    let simulator = (arguments.logins.into_iter())
        .fold(Simulator::builder(), SimulatorBuilder::login)
        .listener(serve::listen(arguments.listen)?)
        .latency(arguments.latency.0)
        .start()
        .await?;
    let (url, base_url) = (simulator.url(), simulator.base_url());
    let logins = simulator.logins();
    let (default, others): (Vec<_>, Vec<_>) = logins.iter().partition(|it| it.username == USERNAME);
    let Login {
        password,
        terminal_id,
        ..
    } = default.into_iter().next().cloned().unwrap_or_default();
    let others = others
        .iter()
        .map(|it| format!("\n# It also takes the login {:?}.", it.username));
    let others: String = others.collect();
    output.print(
        &json!({
            "url": url, "base_url": base_url, "username": USERNAME, "password": password,
            "terminal_id": terminal_id, "callback_secret": CALLBACK_SECRET, "logins": logins,
        }),
        format_args!(
            "The simulator is running, with its controls under {url}/_simulator/. To use it:\n\n\
             [gateway]\nbase_url = {base_url:?}\nusername = {USERNAME:?}\npassword = {password:?}\n\
             terminal_id = {terminal_id:?}\ncallback_secrets = [{CALLBACK_SECRET:?}]{others}"
        ),
    )?;
    stop.await;
    Ok(ExitCode::SUCCESS)
}
