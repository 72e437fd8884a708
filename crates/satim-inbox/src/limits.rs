//! The limits on input. An error names the one that was passed.

use crate::{Error, Result};

/// The largest body accepted from a source, in bytes. A re-read resource has the same limit.
pub const MAX_BODY_BYTES: usize = 1024 * 1024;
/// The longest event id, event type, subject or job key, in bytes.
pub const MAX_ID_BYTES: usize = 255;
/// The deepest nesting of arrays and objects accepted from a source.
pub const MAX_JSON_DEPTH: usize = 64;
/// The longest name of an app, source, webhook, subscription or kind of job, in bytes.
pub const MAX_NAME_BYTES: usize = 64;
/// A page of jobs or events ends with the item that takes it to this many bytes.
pub const MAX_PAGE_BYTES: usize = 2 * 1024 * 1024;
/// The most items in a page of jobs or events.
pub const MAX_PAGE_SIZE: usize = 100;
/// The largest payload of a one-off job, in bytes of JSON.
pub const MAX_PAYLOAD_BYTES: usize = 16 * 1024;
/// The most event patterns of a stored webhook. Each is tried on every event of its app.
pub const MAX_STORED_PATTERNS: usize = 100;

pub(crate) fn check_name(what: &str, name: &str) -> Result<()> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    if name.len() > MAX_NAME_BYTES {
        return Err(Error::invalid(format_args!(
            "the {what} name is longer than {MAX_NAME_BYTES} bytes (MAX_NAME_BYTES)"
        )));
    }
    if name.is_empty() || !name.bytes().all(allowed) {
        return Err(Error::invalid(format_args!(
            "the {what} name {name:?} must be made of letters, digits, '-', '_' and '.'"
        )));
    }
    Ok(())
}

pub(crate) fn check_id(what: &str, id: &str) -> Result<()> {
    let fault = if id.is_empty() {
        "is empty".to_owned()
    } else if id.len() > MAX_ID_BYTES {
        format!("is longer than {MAX_ID_BYTES} bytes (MAX_ID_BYTES)")
    } else if id.contains(char::is_control) {
        "holds a control character".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::invalid(format_args!("the {what} {fault}")))
}

pub(crate) fn check_page_size(limit: usize) -> Result<i64> {
    if (1..=MAX_PAGE_SIZE).contains(&limit) {
        return Ok(limit as i64);
    }
    Err(Error::invalid(format_args!(
        "the limit must be from 1 to {MAX_PAGE_SIZE} (MAX_PAGE_SIZE)"
    )))
}
