//! The preview's buttons.

use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use satim_billing::ErrorKind;

use super::choices::address_with;
use super::{Previewed, after_the_upload, check, page_of, preview_of, start};
use crate::web::console::failure::Answer;
use crate::web::console::visit::Visit;

/// Creates the bills only if they are the ones that the person saw.
pub(in crate::web::console) async fn submit(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let billing = visit.billing()?;
    let preview = |fault| visit.redirect(&address_with(&visit, &preview_of(&id), fault));
    if visit.sent("update").is_some() && billing.upload(&id).await.is_ok() {
        return Ok(preview(""));
    }
    let Previewed {
        upload,
        chosen,
        sheet,
    } = match check(&visit, &id).await? {
        Ok(previewed) => previewed,
        Err(page) => return Ok(page),
    };
    if !sheet.report.errors.is_empty() || chosen.fault.is_some() {
        return Ok(preview(""));
    }
    if sheet.report.fingerprint != visit.field("seen") {
        return Ok(preview("changed"));
    }
    let name = Some(visit.field("name"));
    match billing.confirm_upload(&upload, &sheet, name).await {
        Ok(Some(import)) => Ok(visit.redirect(&page_of(&import.id))),
        Ok(None) => Ok(visit.redirect("/bills/import?done=all-there")),
        Err(error) if error.field() == Some("name") => Ok(preview("name")),
        Err(error) if error.kind() == ErrorKind::NotFound => after_the_upload(&visit, &id).await,
        Err(error) if error.code() == "merchant_suspended" => {
            Ok(start::refuse(&visit, StatusCode::CONFLICT, "suspended"))
        }
        Err(error) => Err(error.into()),
    }
}

pub(in crate::web::console) async fn discard(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let billing = visit.billing()?;
    match billing.upload(&id).await {
        Ok(upload) if upload.import_id.is_none() => billing.discard_upload(&id).await?,
        _ => return after_the_upload(&visit, &id).await,
    }
    Ok(visit.redirect("/bills/import"))
}
