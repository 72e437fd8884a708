//! One statement: what matched, the commission, and what is left over on each side.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use satim_payments::Movement;

use super::named;
use crate::service::statements::{Line, State, Statement, Summary};
use crate::web::console::PAGE_SIZE;
use crate::web::console::failure::Answer;
use crate::web::console::frame::{Frame, Notice};
use crate::web::console::visit::{Visit, with_query};
use crate::web::page;

const UNPAID: &str = "unpaid";

#[derive(Template)]
#[template(path = "console/statements/result.html")]
struct ResultPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    statement: Statement,
    summary: Summary,
    /// How many movements, and their sum.
    unpaid: (u64, i64),
    /// None for the tab of the unpaid movements.
    state: Option<State>,
    lines: Vec<Line>,
    movements: Vec<Movement>,
    next_page: Option<String>,
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let (statements, statement) = (visit.statements()?, named(&visit, &id).await?);
    let summary = statements.summary(&statement).await?;
    let (source, period) = (statement.source, summary.period);
    let unpaid = statements.unpaid_total(source, period).await?;
    let state = match visit.field("tab") {
        UNPAID => None,
        "" if summary.open == 0 => (unpaid.0 == 0).then_some(State::Matched),
        tab => Some(tab.parse().unwrap_or(State::Open)),
    };
    let after = visit.field("after").replace('\0', "");
    let (mut lines, mut movements) = (Vec::new(), Vec::new());
    let next = match state {
        Some(state) => {
            lines = statements
                .lines(&statement, state, &after, PAGE_SIZE + 1)
                .await?;
            last_before_more(&mut lines).map(|it| it.row.id.clone())
        }
        None => {
            movements = statements
                .unpaid(source, period, &after, PAGE_SIZE + 1)
                .await?;
            last_before_more(&mut movements).map(|it| it.id.to_string())
        }
    };
    let tab = state.map_or(UNPAID, Into::into);
    let frame = visit.frame();
    let page = ResultPage {
        notice: frame.notice(&[
            ("statement-imported", "good"),
            ("statement-matched", "good"),
            ("statement-decided", "good"),
        ]),
        next_page: next.map(|after| {
            with_query(
                &format!("/statements/{id}"),
                [("tab", tab), ("after", &after)],
            )
        }),
        frame,
        statement,
        summary,
        unpaid,
        state,
        lines,
        movements,
    };
    Ok(page::render(StatusCode::OK, &page))
}

/// Cuts the list to a page, and gives its last item if more follow.
fn last_before_more<T>(items: &mut Vec<T>) -> Option<&T> {
    let has_more = items.len() > PAGE_SIZE;
    items.truncate(PAGE_SIZE);
    items.last().filter(|_| has_more)
}

impl ResultPage<'_> {
    /// Each one's name in the address, its title, and whether it is shown.
    fn tabs(&self) -> Vec<(&'static str, String, bool)> {
        let tabs = [
            Some(State::Open),
            None,
            Some(State::Matched),
            Some(State::Aside),
        ]
        .into_iter();
        let tabs = tabs.filter(|it| *it != Some(State::Aside) || self.summary.aside > 0);
        let title = |tab: Option<State>| {
            tab.map_or_else(
                || self.unpaid_title(),
                |it| self.frame.name("statement-state", it),
            )
        };
        tabs.map(|tab| {
            (
                tab.map_or(UNPAID, Into::into),
                title(tab),
                tab == self.state,
            )
        })
        .collect()
    }

    fn unpaid_title(&self) -> String {
        self.frame.name("statement-unpaid", self.statement.source)
    }

    fn unpaid_intro(&self) -> String {
        let period = self.summary.period;
        let (from, to) = (
            self.frame.day(period.first()),
            self.frame.day(period.last()),
        );
        self.frame.t.with(
            "console-statement-unpaid-intro",
            &[("from", &from), ("to", &to)],
        )
    }
}
