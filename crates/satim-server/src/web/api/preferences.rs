//! What satim does by itself for the key's merchant.

use axum::Json;
use serde::{Deserialize, Deserializer};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::input::{Body, Nothing, Parameters};
use crate::service::preferences::Preferences;
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new().routes(routes!(get_preferences, update_preferences))
}

/// Get the automatic actions
#[utoipa::path(get, path = "/v1/preferences", tag = "Account", security(("api_key" = ["read"])), responses(
    (status = 200, description = "What satim does by itself", body = Preferences),
))]
async fn get_preferences(
    caller: Caller<needs::Read>,
    _: Parameters<Nothing>,
) -> Result<Json<Preferences>, Problem> {
    Ok(Json(
        Preferences::read(caller.payments()?.database().into()).await?,
    ))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PreferencesRequest {
    /// Whether a paid payment's receipt is e-mailed to its customer.
    send_receipts: Option<bool>,
    /// The days on which an unpaid bill gets a reminder, counted from its due date. An empty list stops reminders.
    #[schema(max_items = 6, example = json!([-3, 1, 7]))]
    remind_days: Option<Vec<i16>>,
    /// How many days customers' details are kept after they were last needed. Null keeps them.
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<u32>, minimum = 31, maximum = 3660)]
    erase_after_days: Option<Option<u32>>,
}

fn given<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Option<u32>>, D::Error> {
    Option::deserialize(field).map(Some)
}

/// Change the automatic actions
///
/// Safe to repeat. A field that is left out stays as it is. Erasure begins at once, and cannot be undone.
#[utoipa::path(
    patch, path = "/v1/preferences", tag = "Account", security(("api_key" = ["payments"])), request_body = PreferencesRequest,
    responses((status = 200, description = "What satim now does by itself", body = Preferences)),
)]
async fn update_preferences(
    caller: Caller<needs::Payments>,
    Body(request): Body<PreferencesRequest>,
) -> Result<Json<Preferences>, Problem> {
    caller.payments()?;
    let changed = caller.change_preferences(|it| {
        it.send_receipts = request.send_receipts.unwrap_or(it.send_receipts);
        it.remind_days = request
            .remind_days
            .unwrap_or_else(|| it.remind_days.clone());
        it.erase_after_days = request.erase_after_days.unwrap_or(it.erase_after_days);
    });
    match changed
        .await
        .map_err(anyhow::Error::downcast::<satim_payments::Error>)
    {
        Ok(preferences) => Ok(Json(preferences)),
        Err(Ok(refusal)) => Err(refusal.into()),
        Err(Err(failure)) => Err(failure.into()),
    }
}
