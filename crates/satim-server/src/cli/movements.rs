use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::process::ExitCode;

use anyhow::{Context, bail};
use futures_util::TryStreamExt;
use satim::Language;
use satim_payments::{CsvStyle, Payments, Period};

use super::period::Bounds;
use super::{Output, existing, files};
use crate::notices::journal::{self, Span};
use crate::text::dates;

/// Write the journal: each payment, refund and reversal on its own date, oldest first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  satim movements --month 2027-01 --output january.xlsx
  satim movements --month 2027-01 --output january.pdf
  satim movements --from 2027-01-01 --to 2027-03-31 --json")]
pub(super) struct Arguments {
    #[command(flatten)]
    bounds: Bounds,
    /// This whole month in Algiers, as 2027-01
    #[arg(long, value_parser = dates::month, conflicts_with_all = ["from", "to"])]
    month: Option<Period>,
    /// Write this new .xlsx or .csv file, or a month's summary as .pdf [default: CSV, to standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The language of the headings: fr, ar or en
    #[arg(long, default_value = "fr")]
    language: Language,
    /// In CSV, semicolons and decimal commas, for Excel set to French
    #[arg(long)]
    semicolon: bool,
}

enum Format {
    Csv,
    Workbook,
    Summary(Period),
}

pub(super) async fn run(
    arguments: Arguments,
    target: &existing::Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let Bounds { from, to } = arguments.bounds.in_order()?;
    let span = (arguments.month).map_or(Span { from, before: to }, Span::from);
    let style = match arguments.semicolon {
        true => CsvStyle::Semicolon,
        false => CsvStyle::Comma,
    };
    existing::with_merchant(target, async |service, merchant| {
        let payments = merchant.payments()?.clone();
        let words = (service.texts.clone(), arguments.language);
        let Some(path) = &arguments.output else {
            return match output.json {
                true => print_json(payments, span).await,
                false => {
                    files::pour(journal::csv(payments, span, style, words), io::stdout()).await
                }
            };
        };
        let format = Format::of(path, span)?;
        files::write_new(path, output, async |mut file| match format {
            Format::Csv => files::pour(journal::csv(payments, span, style, words), file).await,
            Format::Summary(month) => {
                let (press, t) = (
                    (&*merchant.settings, &merchant.receipts),
                    words.0.of(words.1),
                );
                Ok(file.write_all(&journal::summary(&payments, month, press, t).await?.bytes)?)
            }
            Format::Workbook => {
                Ok(file.write_all(&journal::workbook(payments, span, words).await?)?)
            }
        })
        .await
    })
    .await?;
    Ok(ExitCode::SUCCESS)
}

impl Format {
    fn of(path: &Path, span: Span) -> anyhow::Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        Ok(match extension.to_str() {
            Some("csv") => Self::Csv,
            Some("xlsx") => Self::Workbook,
            Some("pdf") => Self::Summary(span.as_month().context(
                "the PDF is the summary of one whole month: choose it with --month, as 2027-01",
            )?),
            _ => bail!("--output must end in .xlsx, .csv or .pdf, which chooses the kind of file"),
        })
    }
}

/// A page at a time, so that memory does not grow with the journal.
async fn print_json(payments: Payments, span: Span) -> anyhow::Result<()> {
    let (mut pages, mut to) = (
        pin!(journal::pages(payments, span)),
        io::BufWriter::new(io::stdout()),
    );
    let mut separator = "";
    write!(to, r#"{{"data":["#)?;
    while let Some(page) = pages.try_next().await? {
        for movement in page {
            write!(to, "{separator}{}", serde_json::to_string(&movement)?)?;
            separator = ",";
        }
    }
    writeln!(to, "]}}")?;
    Ok(to.flush()?)
}
