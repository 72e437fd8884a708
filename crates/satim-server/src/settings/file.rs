//! From a file to settings, with errors that give the key and the line but never a value's text.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use serde::de::DeserializeOwned;

/// Bounds the settings file, and each file that holds a secret.
const MAX_SETTINGS_BYTES: u64 = 1024 * 1024;

thread_local! {
    /// The folder of the file being read. Values resolve their paths while they are deserialized,
    /// so that a missing file is reported with its line, and serde has no way to hand them this.
    static FOLDER: RefCell<PathBuf> = RefCell::default();
    /// Whether a merchant wrote what is being read. Its values may then reach nothing on this machine.
    static IS_A_MERCHANTS: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn is_a_merchants() -> bool {
    IS_A_MERCHANTS.get()
}

/// Reads what a merchant wrote. An error gives the key, and never a value's text.
pub(super) fn read_a_merchants<T: DeserializeOwned>(
    table: &toml::Table,
) -> Result<T, (String, String)> {
    IS_A_MERCHANTS.set(true);
    let read = serde_path_to_error::deserialize(table.clone());
    IS_A_MERCHANTS.set(false);
    read.map_err(|error| {
        let message = without_value(error.inner().message());
        (error.path().to_string(), message)
    })
}

pub(super) fn resolve(path: impl AsRef<Path>) -> PathBuf {
    FOLDER.with_borrow(|folder| folder.join(path))
}

pub(super) fn read<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    let name = path.display();
    ensure!(
        path.exists(),
        "there is no {name}: `satim init` writes one, and `satim dev` needs none"
    );
    let text = text_of(path)?;
    FOLDER.set(path.parent().map(Path::to_owned).unwrap_or_default());

    // The parser's own rendering quotes the line, which may hold a secret.
    let explain = |key: &str, error: &toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start));
        let line = before.map(|before| format!(", line {}", before.matches('\n').count() + 1));
        let (line, message) = (line.unwrap_or_default(), without_value(error.message()));
        match key {
            "." if message.starts_with("missing field") => anyhow!("{name}: {message}"),
            "." => anyhow!("{name}{line}: {message}"),
            _ => anyhow!("{name}{line}: {key}: {message}"),
        }
    };
    let document = toml::Deserializer::parse(&text)
        .map_err(|error| anyhow!("{}{}", explain(".", &error), likely_cause(&text, &error)))?;
    serde_path_to_error::deserialize(document)
        .map_err(|error| explain(&error.path().to_string(), error.inner()))
}

/// serde quotes a text that stands where a table should, such as `mail = "smtp://user:password@host"`,
/// and calls the table by its name in Rust.
fn without_value(message: &str) -> String {
    let Some((found, expected)) = message
        .strip_prefix("invalid type: ")
        .and_then(|rest| rest.rsplit_once(", expected "))
    else {
        return message.into();
    };
    let found = found.split(['"', '`']).next().unwrap_or_default().trim();
    let expected = match expected {
        "a sequence" => "a list",
        _ if expected == "a map" || expected.starts_with("struct ") => "a table",
        _ => expected,
    };
    format!("invalid type: {found}, expected {expected}")
}

/// What a Windows path or a word processor does to a line is hard to see in the parser's words.
fn likely_cause(text: &str, error: &toml::de::Error) -> &'static str {
    let before = error.span().and_then(|span| text.get(..span.start));
    let line = before
        .and_then(|before| text.lines().nth(before.matches('\n').count()))
        .unwrap_or_default();
    let is_typographic = |c: char| (c.is_whitespace() && !c.is_ascii()) || "“”‘’«»".contains(c);
    if line.contains('\\') && line.contains('"') {
        ". Put a text with backslashes, such as a Windows path, in single quotes"
    } else if line.contains(is_typographic) {
        ". This line has a curly quote or a no-break space: type it again"
    } else {
        ""
    }
}

/// UTF-8, or UTF-16 with its byte order mark, as Notepad and PowerShell save it.
pub(super) fn text_of(path: &Path) -> anyhow::Result<String> {
    let name = path.display();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_SETTINGS_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() as u64 <= MAX_SETTINGS_BYTES,
        "{name} is longer than {MAX_SETTINGS_BYTES} bytes (MAX_SETTINGS_BYTES)"
    );
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !is_malformed && !text.contains('\0'),
        "{name} is not Unicode text: save it as UTF-8"
    );
    Ok(text.into_owned())
}
