//! Whose key this is.

use axum::Json;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::input::{Nothing, Parameters};
use crate::service::keys::Scope;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new().routes(routes!(get_account))
}

/// The merchant that a key belongs to, and what the key may do.
#[derive(Serialize, ToSchema)]
struct Account {
    /// The merchant's short name, which never changes.
    merchant: String,
    /// `test` or `live`.
    environment: &'static str,
    scopes: Vec<Scope>,
    /// Whether an amount may have centimes.
    allow_centimes: bool,
    /// A suspended merchant takes no new payment.
    suspended: bool,
    /// When a named key stops working, if it has an end.
    key_expires_at: Option<Timestamp>,
}

/// Get the key's account
///
/// Any key may ask, so use it to test a connection.
#[utoipa::path(get, path = "/v1/account", tag = "Account", security(("api_key" = [])), responses(
    (status = 200, description = "The key's merchant and scopes", body = Account),
))]
async fn get_account(caller: Caller<needs::AnyScope>, _: Parameters<Nothing>) -> Json<Account> {
    let merchant = caller.merchant();
    let gateway = merchant.settings.gateway.as_ref();
    Json(Account {
        merchant: merchant.name().into(),
        environment: merchant.database.scope().environment().as_str(),
        scopes: caller.scopes().to_vec(),
        allow_centimes: gateway.is_some_and(|it| it.allow_centimes),
        suspended: merchant.is_suspended,
        key_expires_at: caller.key().and_then(|key| key.expires_at),
    })
}
