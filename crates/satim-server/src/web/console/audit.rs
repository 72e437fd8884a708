//! The audit log: a merchant's for its owners, and the whole service's for administrators.

use askama::Template;
use axum::Extension;
use axum::http::StatusCode;

use super::PAGE_SIZE;
use super::failure::Answer;
use super::frame::Frame;
use super::visit::Visit;
use crate::service::audit::{self, Entry};
use crate::settings::Role;
use crate::web::page;

#[derive(Template)]
#[template(path = "console/audit.html")]
struct AuditPage<'a> {
    frame: Frame<'a>,
    is_whole_service: bool,
    entries: Vec<Entry>,
    /// The id before which the next page begins.
    older: Option<i64>,
}

pub(super) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    let (service, name) = (&visit.console.service, &visit.merchant_name);
    let is_whole_service = visit.role == Some(Role::Administrator) && name == service.name();
    let before = visit.parsed("before")?.unwrap_or(i64::MAX);
    let most = PAGE_SIZE as i64 + 1;
    let mut entries = if is_whole_service {
        audit::of_service(&service.database, before, most).await?
    } else {
        audit::of_merchant(&service.database, name, before, most).await?
    };
    let has_older = entries.len() > PAGE_SIZE;
    entries.truncate(PAGE_SIZE);
    let page = AuditPage {
        frame: visit.frame(),
        is_whole_service,
        older: entries.last().filter(|_| has_older).map(|it| it.id),
        entries,
    };
    Ok(page::render(StatusCode::OK, &page))
}
