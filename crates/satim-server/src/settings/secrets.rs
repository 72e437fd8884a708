//! Making new secrets, and keeping them from other users of the machine.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine as _};

/// The prefix is one that no signing secret may have.
pub(crate) fn new_api_key() -> String {
    format!("sk_{}", hex::encode(rand::random::<[u8; 24]>()))
}

pub(crate) fn new_webhook_secret() -> String {
    format!(
        "whsec_{}",
        BASE64_STANDARD.encode(rand::random::<[u8; 33]>())
    )
}

pub(crate) fn new_encryption_key() -> String {
    BASE64_STANDARD.encode(rand::random::<[u8; 32]>())
}

pub(crate) fn new_password() -> String {
    hex::encode(rand::random::<[u8; 8]>())
}

/// The text of a file that holds a secret.
pub(crate) fn read(path: &Path) -> anyhow::Result<String> {
    super::file::text_of(path)
}

/// Creates a file that only its owner can read. Fails if it exists.
pub(crate) fn create_new(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(path)?;
    super::owner::hand_over(path).map(|()| file)
}

/// As [`create_new`], with its text.
pub(crate) fn write_new(path: &Path, text: &str) -> io::Result<()> {
    create_new(path)?.write_all(text.as_bytes())
}
