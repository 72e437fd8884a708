//! What is wrong with a sheet's rows, in the operator's language.

use axum::Extension;
use axum::extract::Path;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use satim_billing::import::text_file;
use satim_billing::sheet::RowError;

use super::check;
use crate::text::i18n::Translator;
use crate::text::sheet::explain;
use crate::web::console::failure::Answer;
use crate::web::console::visit::Visit;

pub(super) struct Explained {
    pub row: u32,
    pub column: String,
    pub detail: String,
}

impl Explained {
    pub(super) fn new(t: Translator, error: &RowError) -> Self {
        Self {
            row: error.row,
            column: error.column.clone().unwrap_or_default(),
            detail: explain(&error.cause, t),
        }
    }
}

pub(in crate::web::console) async fn download(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let sheet = match check(&visit, &id).await? {
        Ok(previewed) => previewed.sheet,
        Err(page) => return Ok(page),
    };
    let file = tokio::task::spawn_blocking(move || {
        let (t, sheet) = (visit.t(), sheet);
        let header = ["row", "column", "cause"].map(|it| t.get(&format!("console-import-{it}")));
        let errors = sheet.report.errors.iter().map(|it| Explained::new(t, it));
        let rows = errors.map(|it| [it.row.to_string(), it.column, it.detail]);
        text_file([header].into_iter().chain(rows))
    });
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-16"),
        (CONTENT_DISPOSITION, "attachment; filename=\"errors.csv\""),
    ];
    Ok((headers, file.await.map_err(anyhow::Error::from)?).into_response())
}
