//! `[mail]`: how receipts and bills are sent.

use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use lettre::message::Mailbox;
use serde::Deserialize;

use super::{FilePath, Secret, file};

const STARTTLS_PORT: u16 = 587;
const IMPLICIT_TLS_PORT: u16 = 465;
/// What Microsoft 365 allows one mailbox.
const BILLS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(30).expect("not zero");

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Keys")]
pub(crate) struct Mail {
    pub from: Mailbox,
    pub route: MailRoute,
    /// Bills and reminders, of all merchants together.
    pub per_minute: NonZeroU32,
}

#[derive(Clone, Debug)]
pub(crate) enum MailRoute {
    Server(MailServer),
    Directory(PathBuf),
}

#[derive(Clone, Debug)]
pub(crate) struct MailServer {
    pub host: String,
    pub port: u16,
    pub tls: MailTls,
    pub login: Option<(Secret, Secret)>,
    pub ca_pem: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MailTls {
    Starttls,
    Implicit,
}

/// The table as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    from: String,
    host: Option<String>,
    port: Option<NonZeroU16>,
    tls: Option<MailTls>,
    username: Option<Secret>,
    password: Option<Secret>,
    ca_file: Option<FilePath>,
    directory: Option<FilePath>,
    per_minute: Option<NonZeroU32>,
}

impl TryFrom<Keys> for Mail {
    type Error = String;

    fn try_from(keys: Keys) -> Result<Self, String> {
        let mail = || {
            anyhow::Ok(Self {
                from: sender(&keys.from)?,
                route: keys.route()?,
                per_minute: keys.per_minute.unwrap_or(BILLS_PER_MINUTE),
            })
        };
        mail().map_err(|error| format!("{error:#}"))
    }
}

/// The name is taken as it is typed: the standard would want quotes around a comma or a dot.
fn sender(text: &str) -> anyhow::Result<Mailbox> {
    let named = text
        .trim()
        .strip_suffix('>')
        .and_then(|text| text.rsplit_once('<'));
    let (name, address) = named.unwrap_or(("", text));
    let name = Some(name.trim().trim_matches('"').to_owned()).filter(|name| !name.is_empty());
    let address = address
        .trim()
        .parse()
        .ok()
        .filter(|_| !text.trim().contains(char::is_control));
    let address = address
        .context(r#"from must be like "recus@example.dz" or "My shop <recus@example.dz>""#)?;
    Ok(Mailbox::new(name, address))
}

impl Keys {
    fn route(&self) -> anyhow::Result<MailRoute> {
        match (&self.host, &self.directory) {
            (Some(host), None) => self.server(host.trim()).map(MailRoute::Server),
            (None, Some(FilePath(path))) => Ok(MailRoute::Directory(path.clone())),
            _ => bail!("set one of host and directory"),
        }
    }

    fn server(&self, host: &str) -> anyhow::Result<MailServer> {
        let is_host = host.parse::<std::net::IpAddr>().is_ok() || url::Host::parse(host).is_ok();
        ensure!(
            is_host,
            r#"host must be a name alone, such as "smtp.example.dz"; the port has its own key"#
        );
        ensure!(
            self.username.is_some() == self.password.is_some(),
            "set both username and password, or neither"
        );
        let port = self.port.map(NonZeroU16::get);
        let (tls, usual_port) = match (self.tls, port) {
            (Some(MailTls::Implicit), _) | (None, Some(IMPLICIT_TLS_PORT)) => {
                (MailTls::Implicit, IMPLICIT_TLS_PORT)
            }
            _ => (MailTls::Starttls, STARTTLS_PORT),
        };
        let ca_pem = self
            .ca_file
            .as_ref()
            .map(|FilePath(path)| file::text_of(path));
        Ok(MailServer {
            host: host.into(),
            port: port.unwrap_or(usual_port),
            tls,
            login: self.username.clone().zip(self.password.clone()),
            ca_pem: ca_pem.transpose().context("ca_file")?,
        })
    }
}
