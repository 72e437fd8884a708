use axum::extract::{Request, State};
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::Response;

use crate::service::Service;
use crate::web::http::Problem;

/// Runs before the body is read, and never touches the database.
pub(crate) async fn require_api_key(
    State(service): State<Service>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let refuse =
        |detail| Problem::new(StatusCode::UNAUTHORIZED, "unauthorized", detail).at("Authorization");
    let given = bearer(request.headers())
        .ok_or_else(|| refuse("send an API key, as `Authorization: Bearer <key>`"))?;
    if !service
        .settings
        .api_keys
        .live_at(service.database.now())
        .any(|key| key.is(given))
    {
        return Err(refuse("this API key is not among api_keys, or has expired"));
    }
    Ok(next.run(request).await)
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, key) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| key.trim())
}
