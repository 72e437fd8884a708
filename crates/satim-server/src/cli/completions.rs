use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

/// Print the script that completes satim's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  satim completions bash > /etc/bash_completion.d/satim
  satim completions fish > ~/.config/fish/completions/satim.fish")]
pub(super) struct Arguments {
    /// The shell to write it for
    shell: Shell,
}

pub(super) fn run(Arguments { shell }: Arguments) -> anyhow::Result<ExitCode> {
    // The generator panics if it cannot write, as when its reader has left.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut super::Cli::command(), "satim", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
