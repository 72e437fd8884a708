use std::net::SocketAddr;
use std::process::ExitCode;

use anyhow::Context;
use satim_simulator::{Login, Simulator, SimulatorBuilder, Switches, USERNAME};
use serde_json::{Value, json};

use super::{Output, serve, signals};
use crate::cli::logs;
use crate::settings::{Wait, listen_address};

/// Run the gateway's simulator alone
#[derive(clap::Args)]
#[command(after_help = "Examples:
  satim simulator --listen 127.0.0.1:9000
  satim simulator --switch whole_dinars_only=true --switch undocumented_endpoints=denied")]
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
    /// Start with a switch changed. Repeat it for each
    #[arg(long = "switch", value_name = "NAME=VALUE", value_parser = switch)]
    switches: Vec<(String, Value)>,
}

/// A value is written as in JSON, but a text needs no quotes.
fn switch(text: &str) -> anyhow::Result<(String, Value)> {
    let (name, value) = (text.split_once('=')).context("write it as whole_dinars_only=true")?;
    let value = serde_json::from_str(value).unwrap_or_else(|_| value.trim().into());
    let switch = (name.trim().to_owned(), value);
    switches(std::slice::from_ref(&switch))?;
    Ok(switch)
}

fn switches(changes: &[(String, Value)]) -> serde_json::Result<Switches> {
    let mut switches = json!(Switches::default());
    for (name, value) in changes {
        switches[name] = value.clone();
    }
    serde_json::from_value(switches)
}

pub(super) async fn run(arguments: Arguments, output: Output) -> anyhow::Result<ExitCode> {
    logs::start(logs::WARNINGS);
    let stop = signals::stop_requested()?;
    let switches = switches(&arguments.switches)?;
    let callback_secret = switches.callback_secret.clone();
    let simulator = (arguments.logins.into_iter())
        .fold(Simulator::builder(), SimulatorBuilder::login)
        .listener(serve::listen(arguments.listen)?)
        .latency(arguments.latency.0)
        .switch(|it| *it = switches)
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
    let callbacks = match &callback_secret {
        Some(secret) => format!("callback_secrets = [{secret:?}]"),
        None => "allow_unverified_callbacks = true".to_owned(),
    };
    output.print(
        &json!({
            "url": url, "base_url": base_url, "username": USERNAME, "password": password,
            "terminal_id": terminal_id, "callback_secret": callback_secret, "logins": logins,
        }),
        format_args!(
            "The simulator is running, with its controls under {url}/_simulator/. To use it:\n\n\
             [gateway]\nbase_url = {base_url:?}\nusername = {USERNAME:?}\npassword = {password:?}\n\
             terminal_id = {terminal_id:?}\n{callbacks}{others}"
        ),
    )?;
    stop.await;
    Ok(ExitCode::SUCCESS)
}
