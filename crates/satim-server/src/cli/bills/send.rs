use std::process::ExitCode;

use serde_json::json;

use super::show::find;
use crate::cli::{Output, existing};
use crate::service::mailing::Mailing;

/// Have the service e-mail open bills that were never sent
#[derive(clap::Args)]
#[group(id = "bills", required = true, multiple = false)]
#[command(after_help = "Examples:
  satim bills send 0012
  satim bills send --all")]
pub(in crate::cli) struct Arguments {
    /// One bill's reference or id
    bill: Option<String>,
    /// The bills that this import created
    #[arg(long, value_name = "ID")]
    import: Option<String>,
    /// All of them
    #[arg(long)]
    all: bool,
}

pub(super) async fn run(
    arguments: Arguments,
    target: &existing::Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let queued = existing::with_merchant(target, async |service, merchant| {
        let billing = merchant.billing()?;
        let mailing = Mailing::new(service, merchant, billing);
        Ok(match &arguments.bill {
            Some(name) => u64::from(mailing.send(&find(billing, name).await?).await?.is_new),
            None => mailing.send_all(arguments.import.as_deref(), None).await?,
        })
    })
    .await?;
    let text = match queued {
        0 => "Nothing was queued: no such bill is open, has an e-mail address and is still unsent."
            .into(),
        _ => format!(
            "E-mails queued: {queued}. The running service sends them, at the pace of mail.per_minute."
        ),
    };
    output.print(&json!({ "queued": queued }), text)?;
    Ok(ExitCode::SUCCESS)
}
