//! Suspending a merchant, and resuming it (M8).

use askama::Template;
use axum::Extension;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};

use crate::service::Refusal;
use crate::web::console::access::Session;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::Frame;
use crate::web::console::visit::Visit;
use crate::web::page;

#[derive(Template)]
#[template(path = "console/suspend.html")]
struct SuspendPage<'a> {
    frame: Frame<'a>,
}

pub(in crate::web::console) async fn ask(Extension(visit): Extension<Visit>) -> Answer {
    let frame = visit.frame();
    Ok(page::render(StatusCode::OK, &SuspendPage { frame }))
}

pub(in crate::web::console) async fn suspend(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    set(&visit, &session, true).await
}

pub(in crate::web::console) async fn resume(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    set(&visit, &session, false).await
}

async fn set(visit: &Visit, session: &Session, is_suspended: bool) -> Answer {
    let (console, name) = (&visit.console, &visit.merchant_name);
    match (console
        .service
        .suspend_merchant(name, is_suspended, session.name()))
    .await
    {
        Ok(_) => {
            let done = if is_suspended { "suspended" } else { "resumed" };
            let page = format!("{}/merchants?done={done}", console.root);
            Ok(Redirect::to(&page).into_response())
        }
        Err(error) if error.is::<Refusal>() => Err(Failure::NotFound),
        Err(error) => Err(error.into()),
    }
}

impl Frame<'_> {
    /// Only somebody who has a role at the merchant is told (M2).
    pub(in crate::web::console) fn is_suspended(&self) -> bool {
        let listing = self.visit.console.service.listing();
        self.visit.role.is_some() && listing.is_suspended(&self.visit.merchant_name)
    }

    pub(in crate::web::console) fn may_suspend(&self) -> bool {
        self.visit.role == Some(crate::settings::Role::Administrator)
    }
}
