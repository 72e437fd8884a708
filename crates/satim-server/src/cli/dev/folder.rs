//! The data folder of `satim dev`. Its secrets last from one run to the next.

use std::fs;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::Context;
use satim_simulator::{CALLBACK_SECRET, PASSWORD, Simulator, TERMINAL_ID, USERNAME};

use crate::settings::{Settings, passwords, secrets};

pub(super) const OPERATOR: &str = "dev";

pub(super) struct Folder {
    path: PathBuf,
    pub api_key: String,
    pub webhook_secret: String,
    pub console_password: String,
}

impl Folder {
    pub(super) fn open(path: PathBuf) -> anyhow::Result<Self> {
        fs::create_dir_all(&path).with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Self {
            api_key: keep(&path.join("api-key"), &secrets::new_api_key())?,
            webhook_secret: keep(&path.join("webhook-secret"), &secrets::new_webhook_secret())?,
            console_password: keep(&path.join("console-password"), &secrets::new_password())?,
            path,
        })
    }

    /// The settings go through a file, so that every other command can be given them too.
    pub(super) fn settings(
        &self,
        listen: SocketAddr,
        simulator: &Simulator,
        forward_to: Option<&str>,
    ) -> anyhow::Result<Settings> {
        let base_url = simulator.base_url();
        let password_hash = passwords::hash(&self.console_password).context("console-password")?;
        let mut text = format!(
            r#"# `satim dev` writes this file anew at each start. Other commands take it as --config.
environment = "test"
listen = "{listen}"
database = "dev.db"
api_keys = [{{ file = "api-key" }}]
allow_private_urls = true

[shop]
name = "Librairie Exemple"

[mail]
from = "Librairie Exemple <recus@example.dz>"
directory = "mail"

[gateway]
base_url = "{base_url}"
username = "{USERNAME}"
password = "{PASSWORD}"
terminal_id = "{TERMINAL_ID}"
callback_secrets = ["{CALLBACK_SECRET}"]
poll_interval = "2s"
allow_centimes = true

[[operators]]
name = "{OPERATOR}"
password_hash = "{password_hash}"
role = "full"
"#
        );
        if let Some(url) = forward_to.map(toml::Value::from) {
            text += &format!(
                "\n[[webhooks]]\nname = \"shop\"\nurl = {url}\nsecrets = [{{ file = \"webhook-secret\" }}]\n"
            );
        }
        let file = self.path.join("dev.toml");
        fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
        Settings::load(&file)
    }
}

/// The secret in that file, which is `fresh` if there was none.
fn keep(file: &Path, fresh: &str) -> anyhow::Result<String> {
    let kept = match secrets::write_new(file, fresh) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => fs::read_to_string(file),
    };
    Ok(kept
        .with_context(|| format!("cannot use {}", file.display()))?
        .trim()
        .into())
}
