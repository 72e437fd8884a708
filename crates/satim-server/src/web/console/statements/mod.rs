//! Statements: [`import`] receives one, [`result`] shows what matched, and in [`row`] a person
//! decides about what did not.

pub(super) mod import;
pub(super) mod result;
pub(super) mod row;

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;

use super::PAGE_SIZE;
use super::access::Session;
use super::failure::{Answer, Failure};
use super::frame::{Frame, Notice};
use super::visit::Visit;
use crate::service::statements::{Line, State, Statement};
use crate::web::page;

#[derive(Template)]
#[template(path = "console/statements/list.html")]
struct ListPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    statements: Vec<Statement>,
    next_cursor: Option<String>,
}

#[derive(Template)]
#[template(path = "console/statements/remove.html")]
struct RemovePage<'a> {
    frame: Frame<'a>,
    statement: Statement,
}

pub(super) async fn list(Extension(visit): Extension<Visit>) -> Answer {
    let (all, frame) = (visit.statements()?, visit.frame());
    let after = all.get(visit.field("cursor")).await?;
    let (statements, next_cursor) = all.list(after.as_ref(), PAGE_SIZE).await?;
    let notice = frame.notice(&[("statement-removed", "good")]);
    Ok(page::render(
        StatusCode::OK,
        &ListPage {
            frame,
            notice,
            statements,
            next_cursor,
        },
    ))
}

pub(super) async fn match_again(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let (statements, statement) = (visit.statements()?, named(&visit, &id).await?);
    to_the_end(async move { statements.match_again(&statement).await }).await?;
    Ok(visit.redirect(&format!("/statements/{id}?done=statement-matched")))
}

pub(super) async fn ask_remove(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let statement = named(&visit, &id).await?;
    Ok(page::render(
        StatusCode::OK,
        &RemovePage {
            frame: visit.frame(),
            statement,
        },
    ))
}

pub(super) async fn remove(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    let (statements, actor) = (visit.statements()?, session.name().to_owned());
    match statements.get(&id).await? {
        Some(statement) => {
            to_the_end(async move { statements.remove(&statement, &actor).await }).await?
        }
        // The first half of a double click has done it.
        None if !visit.field("seen").is_empty() => {}
        None => return Err(Failure::NotFound),
    }
    Ok(visit.redirect("/statements?done=statement-removed"))
}

async fn named(visit: &Visit, id: &str) -> Result<Statement, Failure> {
    visit.statements()?.get(id).await?.ok_or(Failure::NotFound)
}

/// The work goes on if the browser leaves.
async fn to_the_end<T: Send + 'static>(
    work: impl Future<Output = anyhow::Result<T>> + Send + 'static,
) -> anyhow::Result<T> {
    tokio::spawn(work).await?
}

impl Frame<'_> {
    fn dinars(&self, centimes: impl std::borrow::Borrow<i64>) -> String {
        self.sum(centimes, "DZD")
    }

    fn row_number(&self, line: &Line) -> String {
        self.t.with(
            "console-import-row-number",
            &[("row", &line.number.to_string())],
        )
    }

    fn tone_of(&self, line: &Line) -> &'static str {
        match line.row.outcome.reason.state() {
            State::Open => "wait",
            State::Matched => "good",
            State::Aside => "",
        }
    }

    fn span_of(&self, statement: &Statement) -> String {
        let (from, to) = (self.day(statement.first_day), self.day(statement.last_day));
        self.t
            .with("console-statement-span", &[("from", &from), ("to", &to)])
    }
}
