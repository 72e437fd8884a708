//! The journal of movements.

use axum::Json;
use jiff::Timestamp;
use satim_payments::Movement;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::input::Parameters;
use super::list::{DEFAULT_PAGE_SIZE, List};
use super::{schemas, values};
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new().routes(routes!(list_movements))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct MovementQuery {
    /// At this time or later. A date means the start of that day in Algiers.
    #[serde(default, deserialize_with = "values::period_start")]
    #[param(value_type = Option<String>, example = "2027-01-01")]
    from: Option<Timestamp>,
    /// Before this time. A date includes that day in Algiers.
    #[serde(default, deserialize_with = "values::period_end")]
    #[param(value_type = Option<String>, example = "2027-01-31")]
    to: Option<Timestamp>,
    #[serde(default, deserialize_with = "values::limit")]
    #[param(minimum = 1, maximum = 100, default = 50)]
    limit: Option<usize>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
}

/// List movements, oldest first
///
/// Each payment, refund and reversal is listed at the time when satim saw it, and never changes.
/// So a period that is over always gives the same answer.
#[utoipa::path(get, path = "/v1/movements", tag = "Payments", security(("api_key" = ["read"])), params(MovementQuery), responses(
    (status = 200, description = "A page of the journal", body = schemas::MovementList),
))]
async fn list_movements(
    caller: Caller<needs::Read>,
    Parameters(query): Parameters<MovementQuery>,
) -> Result<Json<List<Movement>>, Problem> {
    let (cursor, limit) = (
        query.cursor.as_deref(),
        query.limit.unwrap_or(DEFAULT_PAGE_SIZE),
    );
    let page = caller
        .payments()?
        .movements(query.from, query.to, cursor, limit)
        .await?;
    Ok(Json(List {
        data: page.movements,
        next_cursor: page.next_cursor,
    }))
}
