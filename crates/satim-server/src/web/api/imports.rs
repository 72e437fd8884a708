//! Making bills from a sheet.

use axum::Json;
use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use jiff::civil::Date;
use satim::Language;
use satim_billing::import::{Choices, Import, ImportId, Refusal, Upload};
use satim_billing::limits::MAX_SHEET_BYTES;
use satim_billing::sheet::Role;
use satim_billing::{Billing, ErrorKind};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::input::{Id, Nothing, Parameters};
use super::list::{DEFAULT_PAGE_SIZE, List};
use super::{schemas, values};
use crate::text::import_report::{ImportReport, SheetError};
use crate::web::http::Problem;
use crate::web::http::sheets::{self, NotReceived};

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new()
        .routes(routes!(create_import, list_imports))
        .routes(routes!(get_import))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct SheetQuery {
    /// Only check the sheet. Its errors then come with the status 200.
    #[serde(default, deserialize_with = "values::parsed")]
    dry_run: Option<bool>,
    /// What the console calls this import. Put no person's name in it.
    name: Option<String>,
    /// The name of the tab. By default, the first that has bills.
    tab: Option<String>,
    /// The row that has the headers, as the spreadsheet numbers it, or 0 if there is none.
    #[serde(default, deserialize_with = "values::parsed")]
    header_row: Option<u32>,
    /// For a sheet that has no column of languages.
    #[serde(default, deserialize_with = "values::parsed")]
    language: Option<Language>,
    /// For the rows that have no due date.
    #[serde(default, deserialize_with = "values::parsed")]
    #[param(value_type = Option<String>, format = Date)]
    due_on: Option<Date>,
    /// For the rows that have no description.
    description: Option<String>,
    /// A column's letter or header, in place of the one that is recognised. For each `…_column`,
    /// an empty text means none.
    reference_column: Option<String>,
    amount_column: Option<String>,
    name_column: Option<String>,
    first_name_column: Option<String>,
    email_column: Option<String>,
    phone_column: Option<String>,
    due_on_column: Option<String>,
    description_column: Option<String>,
    language_column: Option<String>,
}

impl SheetQuery {
    fn choices(self) -> Choices {
        let columns = [
            (Role::Reference, self.reference_column),
            (Role::Amount, self.amount_column),
            (Role::Name, self.name_column),
            (Role::FirstName, self.first_name_column),
            (Role::Email, self.email_column),
            (Role::Phone, self.phone_column),
            (Role::DueOn, self.due_on_column),
            (Role::Description, self.description_column),
            (Role::Language, self.language_column),
        ];
        let chosen = columns
            .into_iter()
            .filter_map(|(role, it)| Some((role, it?)));
        let mut choices = Choices::default();
        (choices.tab, choices.header_row) = (self.tab, self.header_row);
        (choices.language, choices.due_on) = (self.language, self.due_on);
        (choices.description, choices.columns) = (self.description, chosen.collect());
        choices
    }
}

/// A problem document. With the code `invalid_sheet`, it may list the rows at fault.
#[derive(Serialize, ToSchema)]
struct SheetProblem {
    #[serde(flatten)]
    problem: Problem,
    #[schema(required = false)]
    errors: Vec<SheetError>,
}

/// Import a sheet of bills
///
/// The body is the file itself: XLSX, ODS or CSV. Every row is checked before the answer, and with any
/// error nothing is created. Repeating the request is harmless.
#[utoipa::path(
    post, path = "/v1/imports", tag = "Bills", security(("api_key" = ["payments"])), params(SheetQuery),
    request_body(content = inline(schemas::File), content_type = "application/octet-stream"),
    responses(
        (status = 202, description = "The bills are being created: follow `import`", body = ImportReport),
        (status = 200, description = "It was a dry run, or all the bills were there already", body = ImportReport),
        (status = 413, description = "The file is over 20 MiB", body = Problem, content_type = "application/problem+json"),
        (status = 422, description = "A bad parameter, or a sheet that has errors", body = SheetProblem, content_type = "application/problem+json"),
    ),
)]
async fn create_import(
    caller: Caller<needs::Payments>,
    Parameters(query): Parameters<SheetQuery>,
    file: Body,
) -> Result<Response, Problem> {
    let billing = caller.billing()?;
    if file.size_hint().lower() > MAX_SHEET_BYTES as u64 {
        return Err(not_received(NotReceived::TooLarge));
    }
    let upload = sheets::receive(billing, None, file.into_data_stream()).await;
    let upload = upload.map_err(not_received)?;
    let answer = import(billing, &upload, query).await;
    billing.discard_upload(&upload.id).await?;
    answer
}

async fn import(
    billing: &Billing,
    upload: &Upload,
    query: SheetQuery,
) -> Result<Response, Problem> {
    let (is_dry_run, name) = (query.dry_run == Some(true), query.name.clone());
    let sheet = billing.check_upload(upload, query.choices()).await;
    let sheet = sheet.map_err(refused)?;
    if !is_dry_run && !sheet.report.errors.is_empty() {
        let errors = sheet.report.errors.into_iter().map(SheetError::from);
        return Ok(with_errors(errors.collect()));
    }
    let import = match is_dry_run {
        true => None,
        false => (billing
            .confirm_upload(upload, &sheet, name.as_deref())
            .await)
            .map_err(|error| refused(error.into()))?,
    };
    let status = match import {
        Some(_) => StatusCode::ACCEPTED,
        None => StatusCode::OK,
    };
    Ok((status, Json(ImportReport::new(sheet.report, import))).into_response())
}

fn invalid_sheet(detail: impl std::fmt::Display) -> Problem {
    Problem::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid_sheet", detail)
}

fn with_errors(errors: Vec<SheetError>) -> Response {
    let problem = invalid_sheet("the sheet has errors, so no bill was created: see `errors`");
    let (head, _) = problem.clone().into_response().into_parts();
    let body = Json(SheetProblem { problem, errors }).into_response();
    Response::from_parts(head, body.into_body())
}

fn refused(refusal: Refusal) -> Problem {
    match refusal {
        Refusal::Other(error) if error.kind() == ErrorKind::NotFound => {
            not_received(NotReceived::Busy)
        }
        Refusal::Other(error) => error.into(),
        unreadable => invalid_sheet(unreadable),
    }
}

fn not_received(cause: NotReceived) -> Problem {
    match cause {
        NotReceived::Empty => invalid_sheet("the body is empty: send the file itself as the body"),
        NotReceived::TooLarge => {
            let detail =
                format!("the file is longer than {MAX_SHEET_BYTES} bytes (MAX_SHEET_BYTES)");
            Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "body_too_large", detail)
        }
        NotReceived::Cut => {
            let detail = "the file did not arrive whole";
            Problem::new(StatusCode::BAD_REQUEST, "incomplete_body", detail)
        }
        NotReceived::Busy => {
            let detail = "too many sheets are being imported at once (MAX_UPLOADS): send it again";
            Problem::new(StatusCode::TOO_MANY_REQUESTS, "too_many_imports", detail)
        }
        NotReceived::Other(error) => error.into(),
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ImportQuery {
    #[serde(default, deserialize_with = "values::limit")]
    #[param(minimum = 1, maximum = 100, default = 50)]
    limit: Option<usize>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
}

/// List imports, newest first
#[utoipa::path(get, path = "/v1/imports", tag = "Bills", security(("api_key" = ["read"])), params(ImportQuery), responses(
    (status = 200, description = "A page of imports", body = schemas::ImportList),
))]
async fn list_imports(
    caller: Caller<needs::Read>,
    Parameters(query): Parameters<ImportQuery>,
) -> Result<Json<List<Import>>, Problem> {
    let limit = query.limit.unwrap_or(DEFAULT_PAGE_SIZE);
    let page = (caller.billing()?.imports(query.cursor.as_deref(), limit)).await?;
    Ok(Json(List {
        data: page.items,
        next_cursor: page.next_cursor,
    }))
}

/// Get an import's progress or result
#[utoipa::path(
    get, path = "/v1/imports/{id}", tag = "Bills", security(("api_key" = ["read"])), params(("id" = String, Path)),
    responses((status = 200, description = "The import", body = Import)),
)]
async fn get_import(
    caller: Caller<needs::Read>,
    Id(id): Id<ImportId>,
    _: Parameters<Nothing>,
) -> Result<Json<Import>, Problem> {
    Ok(Json(caller.billing()?.find_import(&id).await?))
}
