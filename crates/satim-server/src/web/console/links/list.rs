//! The list of links, with what each has collected.

use askama::Template;
use axum::Extension;
use axum::http::StatusCode;
use satim_billing::{Link, List};

use crate::web::console::PAGE_SIZE;
use crate::web::console::failure::Answer;
use crate::web::console::frame::Frame;
use crate::web::console::visit::Visit;
use crate::web::page;

#[derive(Template)]
#[template(path = "console/links/list.html")]
struct ListPage<'a> {
    frame: Frame<'a>,
    links: List<Link>,
    /// It goes in the form's address, so that Back leads to the same form and not to a new one.
    request: String,
}

pub(in crate::web::console) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    let cursor = visit.sent("cursor").filter(|it| !it.is_empty());
    let template = ListPage {
        frame: visit.frame(),
        links: visit.billing()?.links(cursor, PAGE_SIZE).await?,
        request: super::new_request(),
    };
    Ok(page::render(StatusCode::OK, &template))
}
