//! The feed of events, for a shop that polls.

use axum::Json;
use satim_inbox::{Cursor, Event};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::input::Parameters;
use super::list::DEFAULT_PAGE_SIZE;
use super::{schemas, values};
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new().routes(routes!(list_events))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct FeedQuery {
    #[serde(default, deserialize_with = "values::limit")]
    #[param(minimum = 1, maximum = 100, default = 50)]
    limit: Option<usize>,
    /// The `next_cursor` of the page before. Without it, the feed starts at its oldest event.
    #[serde(default, deserialize_with = "values::parsed")]
    #[param(value_type = Option<String>)]
    cursor: Option<Cursor>,
}

#[derive(Serialize, ToSchema)]
struct Feed {
    #[schema(value_type = Vec<schemas::Event>)]
    data: Vec<Event>,
    /// Where to go on from, now or later. Even an empty page has one.
    next_cursor: String,
}

/// List events, oldest first
///
/// Following the cursor never skips an event. Large events make a page shorter than `limit`, so
/// only an empty page means that you are up to date. After a restore, an old cursor gets
/// `stale_cursor`: start again without one, and deduplicate by id.
#[utoipa::path(get, path = "/v1/events", tag = "Events", security(("api_key" = ["read"])), params(FeedQuery), responses(
    (status = 200, description = "A page of events", body = Feed),
    (status = 409, description = "The cursor dates from before a restore", body = Problem, content_type = "application/problem+json"),
))]
async fn list_events(
    caller: Caller<needs::Read>,
    Parameters(query): Parameters<FeedQuery>,
) -> Result<Json<Feed>, Problem> {
    let page = caller
        .merchant()
        .outbox
        .events(query.cursor, query.limit.unwrap_or(DEFAULT_PAGE_SIZE))
        .await?;
    Ok(Json(Feed {
        data: page.events,
        next_cursor: page.next_cursor.to_string(),
    }))
}
