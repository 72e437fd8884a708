//! The file of an export: one JSON value a line, from a header to a trailer.
//!
//! Its secrets are encrypted under a key of its own, which also signs every line before the trailer.

mod reader;
mod writer;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use hmac::{Hmac, KeyInit};
use jiff::Timestamp;
use satim_inbox::Scope;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::Sha256;

pub(super) use self::reader::Reader;
pub(super) use self::writer::Writer;
use crate::service::Vault;
use crate::service::merchants::Status;
use crate::service::vault::Sealed;
use crate::settings::{EncryptionKey, secrets};

const FORMAT: &str = "satim-merchant";
/// It changes whenever a release could no longer read the files of the next one whole.
const VERSION: u64 = 1;
/// Room for settings with three logos, and for the largest event.
const MAX_LINE_BYTES: usize = 8 * 1024 * 1024;

/// How many rows of each table.
pub(super) type Counts = BTreeMap<String, u64>;
pub(super) type Cells = Map<String, Value>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Header {
    format: String,
    version: u64,
    pub merchant: String,
    pub environment: String,
    pub status: Status,
    pub exported_at: Timestamp,
    /// The fingerprint of the file's key.
    key: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Line {
    /// Encrypted. Its webhooks are inside it, and `webhooks` says more of each, in their order.
    Settings {
        sealed: String,
        webhooks: Vec<WebhookFacts>,
    },
    Row {
        table: String,
        cells: Cells,
    },
    End {
        counts: Counts,
        digest: String,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WebhookFacts {
    pub is_declared: bool,
    pub created_at: Timestamp,
}

/// The key of one file.
pub(super) struct FileKey {
    id: String,
    vault: Vault,
    digest: Hmac<Sha256>,
}

/// Where an export puts the key of its file.
pub(crate) fn key_beside(file: &Path) -> PathBuf {
    with_suffix(file, ".key")
}

fn with_suffix(file: &Path, suffix: &str) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

impl FileKey {
    fn new(text: &str) -> anyhow::Result<Self> {
        let key = EncryptionKey::from_base64(text).map_err(|cause| anyhow!("it {cause}"))?;
        let for_signing = [b"satim export|".as_slice(), key.expose()].concat();
        Ok(Self {
            id: key.id(),
            digest: Hmac::new_from_slice(&for_signing)?,
            vault: Vault::new(&[key])?,
        })
    }

    pub(super) fn read(path: &Path) -> anyhow::Result<Self> {
        let read = || Self::new(&secrets::read(path)?);
        read().with_context(|| {
            format!(
                "the export's key is not in {}: copy it there, or name it with --key-file",
                path.display()
            )
        })
    }

    pub(super) fn seal(&self, scope: &Scope, name: &str, secret: &str) -> anyhow::Result<String> {
        Ok(BASE64_STANDARD.encode(self.vault.seal(scope, name, secret)?.bytes))
    }

    pub(super) fn unseal(
        &self,
        scope: &Scope,
        name: &str,
        text: &str,
    ) -> anyhow::Result<SecretString> {
        let sealed = Sealed {
            key_id: self.id.clone(),
            bytes: BASE64_STANDARD.decode(text).unwrap_or_default(),
        };
        self.vault.unseal(scope, name, sealed)
    }
}
