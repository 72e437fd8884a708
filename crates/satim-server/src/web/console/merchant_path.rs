//! `/console/m/NAME/…` is the page `/console/…` of the merchant NAME.
//!
//! The merchant is in the address and not in the session, so two tabs can show two merchants, and
//! a form always goes to the merchant whose page showed it.

use axum::Router;
use axum::extract::Request;
use axum::http::Uri;
use tower::ServiceExt;

use super::PATH;

const PREFIX: &str = "/m/";

/// The merchant that the address named. Nothing has checked that it exists.
#[derive(Clone)]
pub(super) struct Named(pub String);

/// Moves the name from the address to the request, before any route is chosen.
pub(crate) fn with_merchant_paths(routes: Router) -> Router {
    Router::new().fallback_service(routes.map_request(|mut request: Request| {
        if let Some((name, page)) = split(request.uri()) {
            *request.uri_mut() = page;
            request.extensions_mut().insert(name);
        }
        request
    }))
}

/// What follows the console's root, for this merchant's pages.
pub(super) fn of(merchant: &str) -> String {
    format!("{PREFIX}{merchant}")
}

fn split(address: &Uri) -> Option<(Named, Uri)> {
    let address = address.path_and_query()?.as_str();
    let rest = address.strip_prefix(PATH)?.strip_prefix(PREFIX)?;
    let (name, page) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let is_a_name = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && satim_inbox::Scope::new(name, satim_inbox::Environment::Test).is_ok();
    let page = format!("{PATH}{page}").parse().ok();
    Some(Named(name.into())).filter(|_| is_a_name).zip(page)
}
