//! The command line. Each command has its own file, with its arguments and a `run`.

mod actor;
mod alerts;
mod backup;
mod bills;
mod certify;
mod check;
mod completions;
mod customers;
mod database;
mod dev;
mod erasing;
mod existing;
mod files;
mod gateway;
mod hash_password;
mod init;
mod jobs;
mod keys;
mod layout;
mod logs;
mod merchants;
mod movements;
mod operators;
mod output;
mod payments;
mod period;
mod reconcile;
mod recovery;
mod restore;
mod serve;
mod sheets;
mod signals;
mod simulator;
mod sqlite_files;
mod statements;
mod worker;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::existing::Target;
use self::output::Output;

/// Card payments for Algeria: CIB and Edahabia, through the SATIM gateway.
#[derive(Parser)]
#[command(name = "satim", version, after_help = EXAMPLES)]
struct Cli {
    /// The settings file [default: satim.toml]
    #[arg(long, global = true, value_name = "FILE", display_order = 100)]
    config: Option<PathBuf>,
    /// The merchant to work on [default: the one of the settings file]
    #[arg(long, global = true, value_name = "NAME", display_order = 100)]
    merchant: Option<String>,
    /// Print results as JSON
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

const DEFAULT_CONFIG: &str = "satim.toml";

const EXAMPLES: &str = "\
Examples:
  satim dev        Take a simulated payment, with no set-up
  satim init       Write satim.toml, for the simulator or your SATIM credentials
  satim check      Find what would stop a payment
  satim serve      Run the service";

#[derive(Subcommand)]
enum Command {
    Dev(dev::Arguments),
    Init(init::Arguments),
    HashPassword(hash_password::Arguments),
    Serve(serve::Arguments),
    Simulator(simulator::Arguments),
    Check(check::Arguments),
    Certify(certify::Arguments),
    Gateway(gateway::Arguments),
    #[command(subcommand)]
    Payments(payments::Command),
    Movements(movements::Arguments),
    #[command(subcommand)]
    Customers(customers::Command),
    #[command(subcommand)]
    Bills(bills::Command),
    #[command(subcommand)]
    Statements(statements::Command),
    #[command(subcommand)]
    Jobs(jobs::Command),
    #[command(subcommand)]
    Merchants(merchants::Command),
    #[command(subcommand)]
    Keys(keys::Command),
    #[command(subcommand)]
    Operators(operators::Command),
    #[command(subcommand)]
    Alerts(alerts::Command),
    Reconcile(reconcile::Arguments),
    Backup(backup::Arguments),
    Restore(restore::Arguments),
    Recovery(recovery::Arguments),
    #[command(subcommand)]
    Database(database::Command),
    Completions(completions::Arguments),
}

impl Command {
    fn works_on_one_merchant(&self) -> bool {
        !matches!(
            self,
            Self::Dev(_)
                | Self::Init(_)
                | Self::HashPassword(_)
                | Self::Serve(_)
                | Self::Simulator(_)
                | Self::Backup(_)
                | Self::Restore(_)
                | Self::Database(_)
                | Self::Completions(_)
        )
    }

    /// What to tell somebody who gives `--config` to a command that has no use for it.
    fn why_config_is_ignored(&self) -> Option<&'static str> {
        match self {
            Self::Dev(_) => {
                Some("`satim dev` writes its own settings. To run with yours, use `satim serve`")
            }
            Self::Simulator(_) | Self::HashPassword(_) | Self::Completions(_) => {
                Some("this command reads no settings")
            }
            _ => None,
        }
    }
}

pub(crate) fn main() -> ExitCode {
    let cli = Cli::parse();
    let runtime = tokio::runtime::Runtime::new().map_err(anyhow::Error::from);
    runtime
        .and_then(|runtime| runtime.block_on(run(cli)))
        .unwrap_or_else(|error| {
            output::fail(&error);
            ExitCode::FAILURE
        })
}

async fn run(
    Cli {
        config,
        merchant,
        json,
        command,
    }: Cli,
) -> anyhow::Result<ExitCode> {
    let output = Output { json };
    if let Some((config, why)) = config.as_ref().zip(command.why_config_is_ignored()) {
        output::warn(format_args!(
            "--config {} is ignored: {why}",
            config.display()
        ));
    }
    let config = config.unwrap_or_else(|| DEFAULT_CONFIG.into());
    anyhow::ensure!(
        merchant.is_none() || command.works_on_one_merchant(),
        "this command does not work on one merchant, so it takes no --merchant"
    );
    let target = &Target { config, merchant };
    let config = &target.config;
    match command {
        Command::Dev(arguments) => dev::run(arguments, output).await,
        Command::Init(_) => init::run(config, output),
        Command::HashPassword(_) => hash_password::run(output),
        Command::Serve(arguments) => serve::run(arguments, config).await,
        Command::Simulator(arguments) => simulator::run(arguments, output).await,
        Command::Check(_) => check::run(target, output).await,
        Command::Certify(arguments) => certify::run(arguments, target, output).await,
        Command::Gateway(arguments) => gateway::run(arguments, target, output).await,
        Command::Payments(command) => payments::run(command, target, output).await,
        Command::Movements(arguments) => movements::run(arguments, target, output).await,
        Command::Bills(command) => bills::run(command, target, output).await,
        Command::Statements(command) => statements::run(command, target, output).await,
        Command::Jobs(command) => jobs::run(command, target, output).await,
        Command::Customers(command) => customers::run(command, target, output).await,
        Command::Merchants(command) => merchants::run(command, target, output).await,
        Command::Keys(command) => keys::run(command, target, output).await,
        Command::Alerts(command) => alerts::run(command, target, output).await,
        Command::Operators(command) => operators::run(command, target, output).await,
        Command::Reconcile(arguments) => reconcile::run(arguments, target, output).await,
        Command::Backup(arguments) => backup::run(arguments, config, output).await,
        Command::Restore(arguments) => restore::run(arguments, config, output).await,
        Command::Recovery(arguments) => recovery::run(arguments, target, output).await,
        Command::Database(command) => database::run(command, config, output).await,
        Command::Completions(arguments) => completions::run(arguments),
    }
}
