//! An import's progress, and then its result.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::REFRESH;
use axum::response::IntoResponse;
use satim_billing::import::{Import, ImportStatus};

use super::{name_of, row_numbers};
use crate::web::console::failure::Answer;
use crate::web::console::frame::Frame;
use crate::web::console::visit::Visit;
use crate::web::page;

const REFRESH_SECONDS: &str = "2";

#[derive(Template)]
#[template(path = "console/imports/result.html")]
struct ResultPage<'a> {
    frame: Frame<'a>,
    name: String,
    import: Import,
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let import = visit.billing()?.find_import(&id.parse()?).await?;
    let refresh = (import.status == ImportStatus::Running).then_some([(REFRESH, REFRESH_SECONDS)]);
    let result = ResultPage {
        name: name_of(&visit.frame(), &import),
        frame: visit.frame(),
        import,
    };
    Ok((refresh, page::render(StatusCode::OK, &result)).into_response())
}

impl ResultPage<'_> {
    fn count(&self, count: &u32) -> String {
        self.frame.number(u64::from(*count))
    }

    fn progress(&self) -> String {
        let (done, rows) = (
            self.count(&self.import.done()),
            self.count(&self.import.rows),
        );
        (self.frame.t).with(
            "console-import-running",
            &[("done", &done), ("rows", &rows)],
        )
    }

    fn skipped(&self) -> String {
        let rows = row_numbers(&self.import.skipped_rows, self.import.skipped as usize);
        (self.frame.t).with("console-import-skipped-why", &[("rows", &rows)])
    }
}
