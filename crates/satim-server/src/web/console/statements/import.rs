//! Receiving a statement. No copy of it is kept, so whoever chooses its columns sends it again.

use askama::Template;
use axum::Extension;
use axum::http::StatusCode;
use axum::response::Response;
use satim_billing::limits::{MAX_SHEET_BYTES, MAX_SHEET_ROWS};
use satim_billing::sheet::SheetColumn;
use tokio::sync::Semaphore;

use super::to_the_end;
use crate::service::Refusal;
use crate::service::statements::reading::{Choices, Fault, Reading, Role, Understanding};
use crate::service::statements::{Source, Statement, Statements};
use crate::text::sheet::explain_unreadable;
use crate::web::console::access::Session;
use crate::web::console::failure::Answer;
use crate::web::console::frame::Frame;
use crate::web::console::visit::Visit;
use crate::web::http::sheets::{self, NotReceived};
use crate::web::page;

/// An empty value means "as it is recognised".
const NO_COLUMN: &str = "-";
/// A shop's month is smaller, and does not wait for somebody else's large one.
const SMALL_FILE_BYTES: usize = 128 * 1024;
static LARGE_FILES: Semaphore = Semaphore::const_new(1);
static SMALL_FILES: Semaphore = Semaphore::const_new(2);

#[derive(Template)]
#[template(path = "console/statements/import.html")]
struct ImportPage<'a> {
    frame: Frame<'a>,
    fault: Option<String>,
    /// Of the file that was just sent.
    understanding: Option<Understanding>,
    faults: Vec<Fault>,
}

enum Received {
    Imported(Statement),
    ToBeSeen(Box<Reading>),
    Unreadable(satim_billing::sheet::Unreadable),
}

pub(in crate::web::console) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    visit.statements()?;
    Ok(form(&visit, StatusCode::OK, None))
}

pub(in crate::web::console) async fn receive(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    let statements = visit.statements()?;
    let place = visit
        .console
        .allowances
        .of(&visit.merchant_name)
        .uploads
        .enter()
        .await;
    let received = match visit.sheet.take() {
        None => Err(NotReceived::Empty),
        Some(_) if visit.sheet.is_too_large => Err(NotReceived::TooLarge),
        Some(_) if place.is_none() => Err(NotReceived::Busy),
        Some(file) => {
            let name = file
                .file_name()
                .and_then(|it| it.rsplit(['/', '\\']).next());
            let name = name.unwrap_or_default().to_owned();
            sheets::hold(file).await.map(|file| (name, file))
        }
    };
    let (name, file) = match received {
        Ok(received) => received,
        Err(cause) => {
            let (status, fault) = cause.into_fault()?;
            let why = visit.t().with(
                &format!("console-import-fault-{fault}"),
                &[("size", &most_mib())],
            );
            return Ok(form(&visit, status, Some(why)));
        }
    };
    let (choices, only_reads) = (choices_of(&visit), !visit.field("look").is_empty());
    let actor = session.name().to_owned();
    let work = async move {
        let _place = place;
        import(&statements, (&name, file), choices, only_reads, &actor).await
    };
    Ok(match to_the_end(work).await {
        Ok(Received::Imported(it)) => {
            visit.redirect(&format!("/statements/{}?done=statement-imported", it.id))
        }
        Ok(Received::Unreadable(cause)) => form(
            &visit,
            StatusCode::UNPROCESSABLE_ENTITY,
            Some(explain_unreadable(&cause, visit.t())),
        ),
        Ok(Received::ToBeSeen(reading)) => {
            let has_faults = !reading.faults.is_empty();
            let page = ImportPage {
                frame: visit.frame(),
                fault: has_faults.then(|| visit.t().get("console-statement-not-imported")),
                understanding: Some(reading.understanding),
                faults: reading.faults,
            };
            crate::web::console::visit::form_page(has_faults, &page)
        }
        Err(error) if matches!(error.downcast_ref(), Some(Refusal::Conflict("leaving", _))) => {
            form(
                &visit,
                StatusCode::CONFLICT,
                Some(visit.t().get("console-statement-leaving")),
            )
        }
        Err(error) => return Err(error.into()),
    })
}

async fn import(
    statements: &Statements,
    (name, file): (&str, Vec<u8>),
    choices: Choices,
    only_reads: bool,
    actor: &str,
) -> anyhow::Result<Received> {
    let line = if file.len() <= SMALL_FILE_BYTES {
        &SMALL_FILES
    } else {
        &LARGE_FILES
    };
    let _turn = line.acquire().await?;
    Ok(match statements.read(file, choices).await? {
        Err(cause) => Received::Unreadable(cause),
        Ok(reading) if only_reads || !reading.faults.is_empty() => {
            Received::ToBeSeen(reading.into())
        }
        Ok(reading) => Received::Imported(statements.import(reading, name, actor).await?),
    })
}

fn choices_of(visit: &Visit) -> Choices {
    let given = |name: &str| Some(visit.field(name)).filter(|it| !it.is_empty());
    let mut choices = Choices {
        tab: given("tab").map(String::from),
        source: visit.field("source").parse().ok(),
        ..Choices::default()
    };
    // The header's row was chosen for one tab, and the columns for one header.
    if visit.field("tab") == visit.field("seen_tab") {
        choices.header_row = visit.field("header_row").parse().ok();
        if visit.field("header_row") == visit.field("seen_header_row") {
            let letter = |role: &Role| {
                Some((
                    *role,
                    given(&format!("{role}_column"))?.replace(NO_COLUMN, ""),
                ))
            };
            choices.columns = Role::ALL.iter().filter_map(letter).collect();
        }
    }
    choices
}

fn form(visit: &Visit, status: StatusCode, fault: Option<String>) -> Response {
    page::render(
        status,
        &ImportPage {
            frame: visit.frame(),
            fault,
            understanding: None,
            faults: Vec::new(),
        },
    )
}

fn most_mib() -> String {
    (MAX_SHEET_BYTES >> 20).to_string()
}

impl ImportPage<'_> {
    fn limits(&self) -> String {
        let rows = self.frame.number(MAX_SHEET_ROWS as u64);
        self.frame.t.with(
            "console-import-file-hint",
            &[("size", &most_mib()), ("rows", &rows)],
        )
    }

    fn place_of(&self, fault: &Fault) -> String {
        self.frame.t.with(
            "console-import-row-number",
            &[("row", &fault.row.to_string())],
        )
    }

    /// It shows no cell but the header, since one may hold a card's number.
    fn caption(&self, column: &SheetColumn) -> String {
        match &column.header {
            Some(header) => format!("{} · {header}", column.letter),
            None => column.letter.clone(),
        }
    }

    fn is_chosen(&self, role: &Role, column: &SheetColumn) -> bool {
        self.understanding.as_ref().and_then(|it| it.column(*role)) == Some(column)
    }
}
