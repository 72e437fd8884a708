//! Every page of the console. A test reads this list, and tries each line without its credential.

use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::{get, post};

use super::access::{self, join, login, reset};
use super::bills::{self, confirm};
use super::customers;
use super::failure::Failure;
use super::imports;
use super::journal;
use super::links;
use super::mailing;
use super::payments::{cancel, detail, erase, export, link, list, operations, review};
use super::people::{account, operators, switch, team};
use super::statements;
use super::{Console, audit, jobs, keys, merchants, preferences, settings, today, visit, webhooks};
use crate::settings::Role;

pub(super) fn all(console: &Console) -> Router {
    let for_anybody = Router::new()
        .route("/console/login", get(login::show).post(login::submit))
        .route(
            "/console/login/code",
            get(login::ask_code).post(login::submit_code),
        )
        .route("/console/join/{token}", get(join::show).post(join::submit))
        .route("/console/forgot", get(reset::ask).post(reset::send_link))
        .route(
            "/console/reset/{token}",
            get(reset::show).post(reset::submit),
        )
        .route("/console/language/{code}", get(visit::choose_language));
    let for_operators = Router::new()
        .route("/console/logout", post(login::log_out))
        .route("/console/account", get(account::show).post(account::change))
        .route(
            "/console/account/totp",
            get(account::show_key).post(account::enable_totp),
        )
        .route("/console/switch", get(switch::show))
        .route("/console/{*unknown}", get(async || Failure::NotFound));
    let for_readers = Router::new()
        .route("/console", get(today::show))
        .route("/console/", get(today::show))
        .route("/console/payments", get(list::show))
        .route("/console/export", get(export::download))
        .route("/console/journal", get(journal::show))
        .route("/console/journal/export", get(journal::files::download))
        .route("/console/payments/{id}", get(detail::show))
        .route("/console/payments/{id}/receipt", get(detail::receipt))
        .route("/console/customers", get(customers::list))
        .route("/console/customers/{id}", get(customers::show))
        .route("/console/customers/{id}/export", get(customers::export))
        .route("/console/statements", get(statements::list))
        .route("/console/statements/{id}", get(statements::result::show))
        .route(
            "/console/statements/{id}/rows/{row}",
            get(statements::row::show),
        )
        .route("/console/links", get(links::list::show))
        .route("/console/links/{id}", get(links::detail::show))
        .route("/console/links/{id}/export", get(links::detail::export))
        .route("/console/links/{id}/poster", get(links::detail::poster))
        .route("/console/bills/sending", get(mailing::bulk::progress))
        .route("/console/bills/export", get(mailing::export::download))
        .route("/console/bills/imports/{id}", get(imports::result::show))
        .route("/console/bills", get(bills::list::show))
        .route("/console/bills/{id}", get(bills::detail::show))
        .route("/console/deliveries", get(jobs::list))
        .route("/console/deliveries/{id}", get(jobs::show));
    let for_full_operators = Router::new()
        .route("/console/link", get(link::show).post(link::create))
        .route(
            "/console/links/new",
            get(links::form::show_new).post(links::form::create),
        )
        .route(
            "/console/links/{id}/edit",
            get(links::form::show_change).post(links::form::change),
        )
        .route(
            "/console/statements/import",
            get(statements::import::show).post(statements::import::receive),
        )
        .route(
            "/console/statements/{id}/sync",
            post(statements::match_again),
        )
        .route(
            "/console/statements/{id}/remove",
            get(statements::ask_remove).post(statements::remove),
        )
        .route(
            "/console/statements/{id}/rows/{row}",
            post(statements::row::decide),
        )
        .route("/console/links/{id}/pause", post(links::detail::pause))
        .route("/console/links/{id}/resume", post(links::detail::resume))
        .route(
            "/console/payments/{id}/refund",
            get(operations::ask_refund).post(operations::refund),
        )
        .route(
            "/console/payments/{id}/capture",
            get(operations::ask_capture).post(operations::capture),
        )
        .route(
            "/console/payments/{id}/cancel",
            get(cancel::ask).post(cancel::confirm),
        )
        .route(
            "/console/bills/import",
            get(imports::start::show).post(imports::start::receive),
        )
        .route(
            "/console/bills/import/example",
            get(imports::start::example),
        )
        .route(
            "/console/bills/uploads/{id}",
            get(imports::preview::show).post(imports::confirm::submit),
        )
        .route(
            "/console/bills/uploads/{id}/errors",
            get(imports::errors::download),
        )
        .route(
            "/console/bills/uploads/{id}/discard",
            post(imports::confirm::discard),
        )
        .route(
            "/console/preferences",
            get(preferences::show).post(preferences::save),
        )
        .route("/console/payments/{id}/renew", post(link::renew))
        .route("/console/payments/{id}/sync", post(detail::sync))
        .route(
            "/console/payments/{id}/erase",
            get(erase::ask).post(erase::confirm),
        )
        .route(
            "/console/customers/{id}/erase",
            get(customers::ask_erase).post(customers::erase),
        )
        .route(
            "/console/payments/{id}/reviews/{review}",
            get(review::show).post(review::close),
        )
        .route(
            "/console/bills/send",
            get(mailing::bulk::ask).post(mailing::bulk::send),
        )
        .route(
            "/console/bills/sending/withdraw",
            post(mailing::bulk::cancel),
        )
        .route("/console/bills/{id}/send", post(mailing::panel::send))
        .route("/console/bills/{id}/remind", post(mailing::panel::remind))
        .route(
            "/console/bills/new",
            get(bills::form::ask_new).post(bills::form::create),
        )
        .route(
            "/console/bills/{id}/correct",
            get(bills::form::ask_correction).post(bills::form::correct),
        )
        .route(
            "/console/bills/{id}/settle",
            get(confirm::ask_settle).post(confirm::settle),
        )
        .route(
            "/console/bills/{id}/void",
            get(confirm::ask_void).post(confirm::void),
        )
        .route(
            "/console/bills/{id}/reopen",
            get(confirm::ask_reopen).post(confirm::reopen),
        )
        .route(
            "/console/bills/{id}/stop",
            get(confirm::ask_stop).post(confirm::stop),
        )
        .route("/console/deliveries/{id}/replay", post(jobs::replay))
        .route("/console/deliveries/{id}/discard", post(jobs::discard))
        .route("/console/deliveries/replay", post(jobs::replay_dead))
        .route("/console/deliveries/test", post(jobs::send_test));
    let for_owners = Router::new()
        .route(
            "/console/settings",
            get(settings::show).post(settings::save),
        )
        .route("/console/settings/check", post(settings::check))
        .route("/console/audit", get(audit::show))
        .route("/console/keys", get(keys::list).post(keys::create))
        .route(
            "/console/keys/{id}/revoke",
            get(keys::ask_revoke).post(keys::revoke),
        )
        .route("/console/webhooks", get(webhooks::list).post(webhooks::add))
        .route(
            "/console/webhooks/{id}/rotate",
            get(webhooks::ask_rotate).post(webhooks::rotate),
        )
        .route(
            "/console/webhooks/{id}/remove",
            get(webhooks::ask_remove).post(webhooks::remove),
        )
        // The merchant's people.
        .route("/console/people", get(team::list).post(team::invite))
        .route("/console/people/withdraw", post(team::withdraw))
        .route("/console/people/{id}", get(team::show).post(team::change));
    let for_administrators = Router::new()
        .route("/console/merchants", get(merchants::show))
        .route(
            "/console/merchants/new",
            get(settings::new::show).post(settings::new::add),
        )
        .route(
            "/console/suspend",
            get(merchants::suspension::ask).post(merchants::suspension::suspend),
        )
        .route("/console/resume", post(merchants::suspension::resume))
        // The service's people.
        .route(
            "/console/operators",
            get(operators::list).post(operators::invite),
        )
        .route("/console/operators/withdraw", post(operators::withdraw))
        .route(
            "/console/operators/require-totp",
            post(operators::require_totp),
        )
        .route(
            "/console/operators/{id}",
            get(operators::show).post(operators::change),
        );

    let at_least = |role| from_fn_with_state(role, access::require_role);
    for_operators
        .merge(for_readers.route_layer(at_least(Role::ReadOnly)))
        .merge(for_full_operators.route_layer(at_least(Role::Full)))
        .merge(for_owners.route_layer(at_least(Role::Owner)))
        .merge(for_administrators.route_layer(at_least(Role::Administrator)))
        .route_layer(from_fn(access::require_session))
        .merge(for_anybody)
        .route_layer(from_fn_with_state(console.clone(), visit::receive))
        .with_state(console.clone())
}
