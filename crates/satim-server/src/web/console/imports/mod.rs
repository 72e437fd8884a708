//! Importing a sheet of bills: [`start`] receives it, [`preview`] shows how it was understood,
//! [`confirm`] hands it to a job, and [`result`] follows that job.

mod choices;
pub(super) mod confirm;
pub(super) mod errors;
pub(super) mod preview;
pub(super) mod result;
mod sheet_field;
pub(super) mod start;

use axum::http::StatusCode;
use axum::response::Response;
use satim_billing::ErrorKind;
use satim_billing::import::{CheckedSheet, Import, ImportId, Refusal, Upload};

use self::choices::Chosen;
pub(super) use self::sheet_field::SheetField;
use super::failure::Failure;
use super::frame::Frame;
use super::visit::Visit;

/// An upload that waits, read as the visit's fields say.
struct Previewed {
    upload: Upload,
    chosen: Chosen,
    sheet: CheckedSheet,
}

/// Or else the page to show in its place.
async fn check(visit: &Visit, id: &str) -> Result<Result<Previewed, Response>, Failure> {
    let billing = visit.billing()?;
    let chosen = Chosen::of(visit);
    let checked = async {
        let upload = billing.upload(id).await?;
        if upload.import_id.is_some() {
            return Err(satim_billing::Error::not_found("upload").into());
        }
        let sheet = billing.check_upload(&upload, chosen.choices.clone());
        Ok((sheet.await?, upload))
    };
    let first_preview = || visit.redirect(&format!("{}?fault=choice", preview_of(id)));
    match checked.await {
        Ok((sheet, upload)) => Ok(Ok(Previewed {
            upload,
            chosen,
            sheet,
        })),
        // A tab that was chosen by mistake must not cost the whole file.
        Err(Refusal::Unreadable(_)) if chosen.choices.tab.is_some() => Ok(Err(first_preview())),
        Err(Refusal::Other(error)) if error.field() == Some("column") => Ok(Err(first_preview())),
        Err(Refusal::Unreadable(cause)) => {
            billing.discard_upload(id).await?;
            let why = crate::text::sheet::explain_unreadable(&cause, visit.t());
            Ok(Err(start::again(
                visit,
                StatusCode::UNPROCESSABLE_ENTITY,
                why,
            )))
        }
        Err(Refusal::Other(error)) if error.kind() == ErrorKind::NotFound => {
            Ok(Err(after_the_upload(visit, id).await?))
        }
        Err(Refusal::Other(error)) => Err(error.into()),
        Err(_) => Err(Failure::Unavailable),
    }
}

/// A second click, or Back, leads to the import that the first one began.
async fn after_the_upload(visit: &Visit, id: &str) -> Result<Response, Failure> {
    let import = match visit.billing()?.upload(id).await {
        Ok(upload) => upload.import_id,
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    Ok(match import {
        Some(import) => visit.redirect(&page_of(&import)),
        None => start::refuse(visit, StatusCode::NOT_FOUND, "gone"),
    })
}

fn preview_of(upload: &str) -> String {
    format!("/bills/uploads/{upload}")
}

fn page_of(import: &ImportId) -> String {
    format!("/bills/imports/{import}")
}

/// Its own name, or else its time.
pub(super) fn name_of(frame: &Frame, import: &Import) -> String {
    import.name.clone().unwrap_or_else(|| {
        let time = frame.time(import.created_at);
        frame.t.with("console-import-unnamed", &[("time", &time)])
    })
}

/// `4, 18, 20`, and `…` if there are more than these.
fn row_numbers(rows: &[u32], count: usize) -> String {
    let more = (count > rows.len()).then(|| "…".to_owned());
    Vec::from_iter(rows.iter().map(u32::to_string).chain(more)).join(", ")
}
