//! The requests that carry a sheet of bills or a statement. Their bodies may be long and slow, so
//! none is read before its sender is known.

use std::pin::pin;
use std::time::Duration;

use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use futures_util::{Stream, StreamExt};
use satim_billing::import::{Upload, Uploading};
use satim_billing::limits::MAX_SHEET_BYTES;
use satim_billing::{Billing, Error, ErrorKind};
use tokio::time::timeout;

use super::SEND_TIMEOUT;

/// The largest sheet then needs 12 KiB a second.
pub(super) const UPLOAD_TIMEOUT: Duration = Duration::from_secs(30 * 60);

const FORMS: [&str; 2] = ["/console/bills/import", "/console/statements/import"];

pub(crate) enum NotReceived {
    Empty,
    TooLarge,
    /// The sender left, or fell silent.
    Cut,
    /// Other uploads have its place.
    Busy,
    Other(Error),
}

pub(super) fn is_sent_by(request: &Parts) -> bool {
    (request.method == Method::POST && request.uri.path() == "/v1/imports")
        || form_boundary(request).is_some()
}

/// None unless this is one of the console's forms for a sheet.
pub(crate) fn form_boundary(request: &Parts) -> Option<String> {
    if request.method != Method::POST || !FORMS.contains(&request.uri.path()) {
        return None;
    }
    multer::parse_boundary(request.headers.get(CONTENT_TYPE)?.to_str().ok()?).ok()
}

/// Stores the file as it arrives. Nothing is kept of one that does not arrive whole.
pub(crate) async fn receive<E>(
    billing: &Billing,
    file_name: Option<&str>,
    file: impl Stream<Item = Result<Bytes, E>>,
) -> Result<Upload, NotReceived> {
    let mut uploading = billing.begin_upload(file_name).await?;
    if let Err(cause) = copy(file, &mut uploading).await {
        billing.discard_upload(uploading.id()).await?;
        return Err(cause);
    }
    Ok(billing.upload(uploading.id()).await?)
}

async fn copy<E>(
    file: impl Stream<Item = Result<Bytes, E>>,
    uploading: &mut Uploading,
) -> Result<(), NotReceived> {
    let (mut file, mut is_empty) = (pin!(file.map(Result::ok)), true);
    while let Some(chunk) = next_chunk(&mut file).await? {
        is_empty &= chunk.is_empty();
        uploading.write(&chunk).await?;
    }
    match is_empty {
        true => Err(NotReceived::Empty),
        false => Ok(uploading.finish().await?),
    }
}

/// For a file that must never be stored.
pub(crate) async fn hold<E>(
    file: impl Stream<Item = Result<Bytes, E>>,
) -> Result<Vec<u8>, NotReceived> {
    let (mut file, mut held) = (pin!(file.map(Result::ok)), Vec::new());
    while let Some(chunk) = next_chunk(&mut file).await? {
        if held.len() + chunk.len() > MAX_SHEET_BYTES {
            return Err(NotReceived::TooLarge);
        }
        held.extend_from_slice(&chunk);
    }
    Some(held)
        .filter(|it| !it.is_empty())
        .ok_or(NotReceived::Empty)
}

async fn next_chunk(
    file: &mut (impl Stream<Item = Option<Bytes>> + Unpin),
) -> Result<Option<Bytes>, NotReceived> {
    let next = timeout(SEND_TIMEOUT, file.next())
        .await
        .or(Err(NotReceived::Cut))?;
    next.map(|it| it.ok_or(NotReceived::Cut)).transpose()
}

impl NotReceived {
    /// The console's status, and the end of the name of its text. Any other cause is given back.
    pub(crate) fn into_fault(self) -> Result<(StatusCode, &'static str), Error> {
        Ok(match self {
            Self::Empty => (StatusCode::UNPROCESSABLE_ENTITY, "no-file"),
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "too-large"),
            Self::Cut => (StatusCode::BAD_REQUEST, "cut"),
            Self::Busy => (StatusCode::TOO_MANY_REQUESTS, "busy"),
            Self::Other(error) if error.code() == "merchant_suspended" => {
                (StatusCode::CONFLICT, "suspended")
            }
            Self::Other(error) => return Err(error),
        })
    }
}

impl From<Error> for NotReceived {
    fn from(error: Error) -> Self {
        match (error.code(), error.kind()) {
            ("body_too_large", _) => Self::TooLarge,
            ("too_many_imports", _) | (_, ErrorKind::NotFound) => Self::Busy,
            _ => Self::Other(error),
        }
    }
}
