//! The shop's API, under `/v1`: one file for each resource. Each route carries its own part of
//! the OpenAPI document, and reaches its merchant through a [`Caller`].

mod access;
mod account;
mod amendments;
mod bills;
mod customer_request;
mod customers;
mod events;
mod generators;
mod idempotency;
mod imports;
mod input;
mod item_request;
mod jobs;
mod link_files;
mod link_payments;
mod link_request;
mod links;
mod list;
mod movements;
mod openapi;
mod operations;
mod payments;
mod preferences;
mod receipt;
mod reviews;
mod schemas;
mod values;
mod webhooks;

use axum::Router;
use utoipa_axum::router::OpenApiRouter;

pub(super) use self::access::{Caller, Door, needs};
pub(crate) use self::jobs::JobView;

pub(super) fn router(door: Door) -> anyhow::Result<Router> {
    let (router, routes) = OpenApiRouter::new()
        .merge(account::routes())
        .merge(preferences::routes())
        .merge(payments::routes())
        .merge(amendments::routes())
        .merge(operations::routes())
        .merge(movements::routes())
        .merge(receipt::routes())
        .merge(customers::routes())
        .merge(reviews::routes())
        .merge(links::routes())
        .merge(link_payments::routes())
        .merge(link_files::routes())
        .merge(imports::routes())
        .merge(bills::routes())
        .merge(events::routes())
        .merge(jobs::routes())
        .merge(webhooks::routes())
        .split_for_parts();
    Ok(router
        .route("/openapi.json", openapi::route(routes)?)
        .with_state(door))
}
