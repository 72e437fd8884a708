//! The data folder of `satim dev`. What it holds lasts from one run to the next.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::iter::repeat_n;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use satim_simulator::{CALLBACK_SECRET, PASSWORD, Simulator, TERMINAL_ID, USERNAME};
use url::Url;

use crate::settings::{Role, Settings, Wait, passwords, secrets};

pub(super) const OPERATOR: &str = "dev";
const SETTINGS_FILE: &str = "dev.toml";
/// The waits between a webhook's tries, as seconds and how many times. A shop that is being written
/// is often down, and wants its events as soon as it is up. They add up to the usual three days.
const RETRY_WAITS: [(u64, usize); 3] = [(2, 30), (10, 59 * 6), (60, 71 * 60)];

pub(super) struct Folder {
    path: PathBuf,
    /// The system releases it when the process ends, however it ends.
    _lock: File,
    pub api_key: String,
    pub webhook_secret: String,
    pub console_password: String,
}

/// Where the last run listened.
pub(super) struct LastRun {
    pub listen: SocketAddr,
    pub simulator_port: u16,
}

impl Folder {
    pub(super) fn open(path: PathBuf) -> anyhow::Result<Self> {
        fs::create_dir_all(&path).with_context(|| format!("cannot create {}", path.display()))?;
        let lock = lock(&path)?;
        keep(&path.join("encryption-key"), &secrets::new_encryption_key())?;
        Ok(Self {
            _lock: lock,
            api_key: keep(&path.join("api-key"), &secrets::new_api_key())?,
            webhook_secret: keep(&path.join("webhook-secret"), &secrets::new_webhook_secret())?,
            console_password: keep(&path.join("console-password"), &secrets::new_password())?,
            path,
        })
    }

    pub(super) fn orders_file(&self) -> PathBuf {
        self.path.join("orders.jsonl")
    }

    /// Known until [`settings`](Self::settings) is called.
    pub(super) fn last_run(&self) -> Option<LastRun> {
        let settings = Settings::read(&self.path.join(SETTINGS_FILE)).ok()?;
        Some(LastRun {
            listen: settings.listen,
            simulator_port: Url::parse(&settings.gateway?.base_url?).ok()?.port()?,
        })
    }

    /// The settings go through a file, so that every other command can be given them too.
    pub(super) fn settings(
        &self,
        listen: SocketAddr,
        simulator: &Simulator,
        role: Role,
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
encryption_keys = [{{ file = "encryption-key" }}]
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
role = "{role}"
"#
        );
        if let Some(url) = forward_to.map(toml::Value::from) {
            text += &format!(
                "\n[[webhooks]]\nname = \"shop\"\nurl = {url}\nsecrets = [{{ file = \"webhook-secret\" }}]\n"
            );
        }
        let file = self.path.join(SETTINGS_FILE);
        fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
        let mut settings = Settings::load(&file)?;
        for webhook in &mut settings.webhooks {
            let waits = RETRY_WAITS
                .into_iter()
                .flat_map(|(seconds, times)| repeat_n(Wait(Duration::from_secs(seconds)), times));
            webhook.retry_schedule = Some(waits.collect());
        }
        Ok(settings)
    }
}

/// Two runs would do each other's jobs, each against a simulator that lacks the other's orders.
fn lock(folder: &Path) -> anyhow::Result<File> {
    let path = folder.join("lock");
    let cannot = || format!("cannot lock {}", path.display());
    let file = File::create(&path).with_context(cannot)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!(
            "another `satim dev` is already using the folder {}. Stop it, or give this one its \
             own folder with --data, and its own port with --listen",
            folder.display()
        ),
        Err(TryLockError::Error(error)) => Err(error).with_context(cannot),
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
