mod import;
mod list;
mod send;
mod show;

use std::process::ExitCode;

use super::{Output, existing};

/// Import, list, show and send bills
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  satim bills import fees.xlsx --dry-run
  satim bills list --late
  satim bills show 0012")]
pub(super) enum Command {
    Import(import::Arguments),
    List(list::Arguments),
    Show(show::Arguments),
    Send(send::Arguments),
}

pub(super) async fn run(
    command: Command,
    target: &existing::Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    match command {
        Command::Import(arguments) => import::run(arguments, target, output).await,
        Command::List(arguments) => list::run(arguments, target, output).await,
        Command::Show(arguments) => show::run(arguments, target, output).await,
        Command::Send(arguments) => send::run(arguments, target, output).await,
    }
}
