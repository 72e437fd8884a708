//! A link's poster, and the list of who paid.

use axum::http::StatusCode;
use axum::response::Response;
use satim_billing::LinkId;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::input::{Id, Nothing, Parameters};
use super::receipt::File;
use crate::notices::link_files;
use crate::notices::receipt::Pdf;
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new()
        .routes(routes!(get_link_poster))
        .routes(routes!(export_link_payments))
}

/// Get a link's poster
///
/// One A4 page with the link's QR code, in the link's language.
#[utoipa::path(get, path = "/v1/links/{id}/poster.pdf", tag = "Links", security(("api_key" = ["read"])), params(("id" = String, Path)), responses(
    (status = 200, description = "The poster", content_type = "application/pdf", body = inline(File)),
))]
async fn get_link_poster(
    caller: Caller<needs::Read>,
    Id(id): Id<LinkId>,
    _: Parameters<Nothing>,
) -> Result<Pdf, Problem> {
    let (merchant, link) = (caller.merchant(), caller.billing()?.link(&id).await?);
    let poster = link_files::poster(
        &link,
        &merchant.settings,
        &merchant.texts,
        &merchant.receipts,
    );
    let failed = |error| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", error);
    poster.await.map_err(failed)
}

/// Export who paid a link
///
/// An Excel workbook in the link's language, with a row for each payment that was paid, and a
/// column for each field.
#[utoipa::path(get, path = "/v1/links/{id}/payments.xlsx", tag = "Links", security(("api_key" = ["read"])), params(("id" = String, Path)), responses(
    (status = 200, description = "The workbook", content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", body = inline(File)),
))]
async fn export_link_payments(
    caller: Caller<needs::Read>,
    Id(id): Id<LinkId>,
    _: Parameters<Nothing>,
) -> Result<Response, Problem> {
    let billing = caller.billing()?;
    let link = billing.link(&id).await?;
    let t = caller.merchant().texts.of(link.terms.language);
    Ok(link_files::export(&link, billing, t).await?)
}
