//! First contact with the gateway: the bank's scenarios, and our own open questions.
//!
//! Its orders go straight through the SDK, and never into the books. So they take no number from
//! the books' counter (V1), and no shop is ever told that one was paid.

mod folder;
mod person;
mod plan;
mod progress;
mod questions;
mod replies;
mod scenarios;
mod session;
mod sheet;
mod summary;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use clap::builder::PossibleValuesParser;
use satim::{Amount, Language};

use self::folder::Folder;
use self::plan::{TRIALS, Trial};
use self::session::Session;
use super::existing::{Target, with_merchant};
use super::{Output, signals};
use crate::settings::{Settings, Wait, listen_address};

/// Try the test cards on SATIM's test platform, and write the evidence
///
/// It says which card to type, and goes on when the gateway shows the result. Stop it whenever you
/// like: the next run continues. Its orders are not payments of your shop.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  satim certify
  satim certify --repeat stolen
  satim certify --only deadline --watch 12h
  satim certify compare certification/replies.json")]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List how the gateway's saved replies differ from the simulator's
    ///
    /// It needs no settings, and calls nobody. It exits with 1 if there is a difference.
    #[command(after_help = "Example:\n  satim certify compare certification/replies.json")]
    Compare {
        /// The replies.json that `satim certify` wrote
        file: PathBuf,
    },
}

#[derive(clap::Args)]
struct Options {
    /// Where the evidence is kept [default: certification, or certification-MERCHANT]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The language of the results sheet and of the card pages: fr, ar or en
    #[arg(long, default_value = "fr")]
    language: Language,
    /// Run only these scenarios and questions
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = names())]
    only: Vec<String>,
    /// Leave these out of this run
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = names(), hide_possible_values = true)]
    skip: Vec<String>,
    /// Run only these, again and with new orders
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = names(), hide_possible_values = true)]
    repeat: Vec<String>,
    /// Make the refund and the cancellation through the API, and not in SATIM's console
    #[arg(long)]
    through_api: bool,
    /// The amount of each scenario, in whole dinars
    #[arg(long, value_name = "DINARS", default_value = "100", value_parser = whole_dinars)]
    amount: Amount,
    /// How long to wait for something that may never happen, such as a callback
    #[arg(long, value_name = "DURATION", default_value = "2m")]
    patience: Wait,
    /// For how long after its payment to watch the order that is not acknowledged
    #[arg(long, value_name = "DURATION", default_value = "1h")]
    watch: Wait,
    /// Where to listen for callbacks [default: the service's address, if it is free]
    #[arg(long, value_name = "ADDR", value_parser = listen_address)]
    listen: Option<SocketAddr>,
    /// The URL at which the gateway reaches that address [default: public_url]
    #[arg(long, value_name = "URL")]
    public_url: Option<url::Url>,
    /// Call nobody: write the evidence again, and print what is known
    #[arg(long, conflicts_with_all = ["only", "skip", "repeat"])]
    report: bool,
}

impl Options {
    fn chooses(&self, trial: &Trial) -> bool {
        let is_in = |names: &[String]| names.iter().any(|it| it == trial.name);
        let is_whole_run = self.only.is_empty() && self.repeat.is_empty();
        !self.report && (is_whole_run || is_in(&self.only) || is_in(&self.repeat))
    }
}

fn names() -> PossibleValuesParser {
    PossibleValuesParser::new(TRIALS.iter().map(|trial| trial.name))
}

fn whole_dinars(text: &str) -> anyhow::Result<Amount> {
    let amount: Amount = text.parse()?;
    let centimes = amount.centimes();
    ensure!(
        centimes >= 5000 && centimes.is_multiple_of(100),
        "it must be whole dinars, and at least 50"
    );
    Ok(amount)
}

pub(super) async fn run(
    Arguments { command, options }: Arguments,
    target: &Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    if let Some(Command::Compare { file }) = command {
        return replies::compare(&file, output).await;
    }
    let settings = match target.merchant {
        None => Arc::new(Settings::read(&target.config)?),
        Some(_) => with_merchant(target, async |_, it| Ok(Arc::clone(&it.settings))).await?,
    };
    ensure!(
        !settings.is_live(),
        r#"certify makes payments and refunds, so it runs only with environment = "test""#
    );
    let account = (settings.gateway.as_ref())
        .with_context(|| format!("{} has no [gateway]", target.config.display()))?;
    let recorder = replies::Recorder::new(account);
    let client = (recorder.attach(account.client(settings.environment)?))
        .language(options.language)
        .allow_centimes(true)
        .circuit_breaker(u32::MAX, options.patience.0.max(session::PACE))
        .build()?
        .without_retries();
    let texts = settings.texts()?;

    let path = options
        .folder
        .clone()
        .unwrap_or_else(|| match &target.merchant {
            Some(name) => format!("certification-{name}").into(),
            None => "certification".into(),
        });
    let (folder, progress) = Folder::open(path, &client)?;
    let stop = signals::stop_requested()?;
    let mut session = Session::new(
        client, recorder, folder, progress, &settings, &options, output,
    )?;
    // Whatever is dropped here had been written down first, as for a kill.
    let ended = tokio::select! {
        ended = plan::follow(&mut session) => ended,
        () = stop => Ok(false),
    };

    let (folder, progress) = session.end()?;
    folder.write(folder::REPLIES, &replies::file(&progress)?)?;
    let sheet = sheet::draw(&progress, &settings, texts.of(options.language))?;
    folder.write(folder::SHEET, &sheet)?;
    let reached_end = ended.map_err(|it| anyhow!("{it:#}\nThe next run continues from here."))?;
    summary::print(
        &progress,
        &folder,
        reached_end,
        texts.of(Language::English),
        output,
    )
}
