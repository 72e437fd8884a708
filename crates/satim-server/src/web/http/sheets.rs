//! The two requests that carry a sheet of bills. Their bodies may be long and slow, so neither is
//! read before its sender is known, and neither is held in memory.

use std::pin::pin;
use std::time::Duration;

use axum::body::Bytes;
use axum::http::Method;
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use futures_util::{Stream, StreamExt};
use satim_billing::import::{Upload, Uploading};
use satim_billing::{Billing, Error, ErrorKind};
use tokio::time::timeout;

use super::SEND_TIMEOUT;

/// The largest sheet then needs 12 KiB a second.
pub(super) const UPLOAD_TIMEOUT: Duration = Duration::from_secs(30 * 60);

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

/// None unless this is the console's form for a sheet.
pub(crate) fn form_boundary(request: &Parts) -> Option<String> {
    if request.method != Method::POST || request.uri.path() != "/console/bills/import" {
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
    while let Some(chunk) = (timeout(SEND_TIMEOUT, file.next()).await).or(Err(NotReceived::Cut))? {
        let chunk = chunk.ok_or(NotReceived::Cut)?;
        is_empty &= chunk.is_empty();
        uploading.write(&chunk).await?;
    }
    match is_empty {
        true => Err(NotReceived::Empty),
        false => Ok(uploading.finish().await?),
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
