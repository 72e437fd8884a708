//! The bank's faces: its API, its card page, the controls over it, and the callbacks that it sends.

mod body;
mod control;
pub(crate) mod courier;
mod page;
mod reply;
mod rest;
mod shared;

use std::sync::Arc;

use axum::Router;

pub(crate) use self::shared::{Keeper, Shared};

pub(crate) fn router(shared: &Arc<Shared>) -> Router {
    rest::routes()
        .merge(page::routes())
        .merge(control::routes())
        .with_state(Arc::clone(shared))
}
