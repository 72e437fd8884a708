use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use serde_json::json;

use super::Output;
use crate::settings::passwords::{self, MAX_PASSWORD_CHARS};

/// Make an operator's password_hash. Asks for the password, or reads it from a pipe
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  satim hash-password\n  satim hash-password < password.txt")]
pub(super) struct Arguments;

pub(super) fn run(output: Output) -> anyhow::Result<ExitCode> {
    let password = if io::stdin().is_terminal() {
        ask()?
    } else {
        read_pipe()?
    };
    let hash = passwords::hash(&password)?;
    output.print(&json!({ "password_hash": hash }), &hash)?;
    Ok(ExitCode::SUCCESS)
}

fn ask() -> anyhow::Result<String> {
    let prompt = |text| rpassword::prompt_password(text).context("cannot read the password");
    let password = prompt("Password: ")?;
    ensure!(
        password == prompt("The same again: ")?,
        "the two passwords differ"
    );
    Ok(password)
}

/// UTF-8, or UTF-16 with its byte order mark, as Notepad and PowerShell save it.
fn read_pipe() -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    // Whatever this cuts is too long already.
    let enough = 12 * MAX_PASSWORD_CHARS as u64;
    io::stdin()
        .take(enough)
        .read_to_end(&mut bytes)
        .context("cannot read the password")?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !is_malformed || bytes.len() as u64 == enough,
        "the password is not Unicode text: save it as UTF-8"
    );
    Ok(text.into_owned())
}
