use clap::builder::{PossibleValuesParser, TypedValueParser};
use satim::Language;
use serde_json::json;

use crate::cli::layout::time;
use crate::cli::{Output, actor};
use crate::service::Service;
use crate::service::people::{NewInvitation, parse_email};
use crate::settings::Role;

const ROLES: [&str; 4] = ["administrator", "owner", "full", "read-only"];

/// Print a link that gives somebody a role. With [mail], the running service also e-mails one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  satim operators invite accounts@example.dz --role administrator
  satim operators invite compta@example.dz --role read-only --merchant librairie")]
pub(in crate::cli) struct Arguments {
    /// Their e-mail address, with which they will log in
    email: String,
    /// An administrator manages the whole service. The other roles are at one merchant
    #[arg(long, default_value = "read-only", value_parser = PossibleValuesParser::new(ROLES).try_map(|it| it.parse::<Role>()))]
    role: Role,
    /// The language of the e-mail: fr, ar or en
    #[arg(long, default_value = "fr")]
    language: Language,
}

pub(super) async fn run(
    arguments: &Arguments,
    service: &Service,
    merchant: Option<&str>,
    output: Output,
) -> anyhow::Result<()> {
    let Arguments {
        email,
        role,
        language,
    } = arguments;
    let merchant = merchant.or((*role != Role::Administrator).then(|| service.name()));
    let new = NewInvitation {
        email,
        merchant,
        role: *role,
        language: *language,
        by: None,
        form: None,
    };
    let link = service.invite(new, &actor::name()).await?;
    let (email, is_mailed) = (
        parse_email(email).unwrap_or_default(),
        service.settings.mail.is_some(),
    );
    let text = format!(
        "{email} is invited to {}, as {role}.{}\nThis link works once, until {}, while the service is running:\n\n{}",
        merchant.unwrap_or("the whole service"),
        if is_mailed {
            " The service will send an e-mail too."
        } else {
            ""
        },
        time(link.expires_at),
        link.url
    );
    let facts = json!({
        "email": email, "merchant": merchant, "role": role,
        "url": link.url, "expires_at": link.expires_at, "mailed": is_mailed,
    });
    Ok(output.print(&facts, text)?)
}
