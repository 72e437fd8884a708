//! Every route, who may use it, and what a sound request to it looks like. A new route needs a row.
//!
//! `{name}` stands for one of a merchant's [ids](super::scene::Ids). The rows that are allowed are
//! carried out from the top down, so what removes a thing comes after what uses it.

use self::Who::{Anybody, Gateway, Key, Link, Operator, Role};
use super::scene::Role::{Administrator, Full, Owner, ReadOnly};
use crate::harness::SCOPES;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Who {
    /// It holds nothing of any merchant, or it checks a secret of its own.
    Anybody,
    /// Whoever has the payment's link.
    Link,
    /// A callback.
    Gateway,
    /// A key that has any one of these scopes.
    Key(&'static [&'static str]),
    /// Anybody who is logged in.
    Operator,
    /// This role at the merchant, or a higher one.
    Role(super::scene::Role),
}

/// The method and the path, who may ask, the JSON or the form, and the status that they get.
pub(super) struct Row(pub &'static str, pub Who, pub &'static str, pub u16);

const READ: Who = Key(&["read"]);
const PAYMENTS: Who = Key(&["payments"]);
const REFUNDS: Who = Key(&["refunds"]);
const WEBHOOKS: Who = Key(&["webhooks"]);

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    Row("GET /v1/account", Key(&SCOPES), "", 200),
    Row("GET /v1/preferences", READ, "", 200),
    Row("PATCH /v1/preferences", PAYMENTS, r#"{"remind_days": [1]}"#, 200),
    Row("GET /metrics", Key(&["metrics"]), "", 200),
    Row("POST /v1/payments", PAYMENTS, r#"{"reference": "new", "amount": "100"}"#, 201),
    Row("GET /v1/payments", READ, "", 200),
    Row("GET /v1/payments/{paid}", READ, "", 200),
    Row("GET /v1/payments/{paid}/timeline", READ, "", 200),
    Row("GET /v1/payments/{paid}/receipt.pdf", READ, "", 200),
    Row("PATCH /v1/payments/{open}", PAYMENTS, r#"{"language": "ar"}"#, 200),
    Row("POST /v1/payments/{open}/renew", PAYMENTS, "", 200),
    Row("POST /v1/payments/{open}/attempts", PAYMENTS, "", 200),
    Row("POST /v1/payments/{open}/sync", PAYMENTS, "", 200),
    Row("POST /v1/payments/{open}/cancel", PAYMENTS, "", 200),
    Row("POST /v1/payments/{released}/cancel", REFUNDS, "", 200),
    Row("POST /v1/payments/{paid}/refunds", REFUNDS, r#"{"amount": "100"}"#, 200),
    Row("POST /v1/payments/{held}/capture", REFUNDS, "", 200),
    Row("POST /v1/reviews/{review}/close", REFUNDS, r#"{"resolution": "refund"}"#, 200),
    Row("GET /v1/customers", READ, "", 200),
    Row("GET /v1/customers/{customer}", READ, "", 200),
    Row("GET /v1/customers/{customer}/export", READ, "", 200),
    Row("POST /v1/payments/{bought}/erase", PAYMENTS, "", 200),
    Row("DELETE /v1/customers/{customer}", PAYMENTS, "", 204),
    Row("GET /v1/events", READ, "", 200),
    Row("GET /v1/jobs", READ, "", 200),
    Row("GET /v1/jobs/{job}", READ, "", 200),
    Row("POST /v1/jobs/{job}/discard", WEBHOOKS, "", 200),
    Row("POST /v1/jobs/{job}/replay", WEBHOOKS, "", 200),
    Row("POST /v1/jobs/replay", WEBHOOKS, "", 200),
    Row("POST /v1/webhooks", WEBHOOKS, r#"{"url": "{receiver}"}"#, 201),
    Row("GET /v1/webhooks", WEBHOOKS, "", 200),
    Row("POST /v1/webhooks/{webhook}/rotate", WEBHOOKS, "", 200),
    Row("DELETE /v1/webhooks/{webhook}", WEBHOOKS, "", 204),

    Row("GET /openapi.json", Anybody, "", 200),
    Row("GET /healthz", Anybody, "", 200),
    Row("GET /readyz", Anybody, "", 200),
    Row("POST /hooks/{nothing}", Anybody, "", 404),
    Row("GET /callbacks/satim", Gateway, "mdOrder={order}&operation=deposited&status=1", 200),
    Row("POST /callbacks/satim", Gateway, "mdOrder={order}&operation=deposited&status=1", 200),
    Row("GET /callbacks/satim/{merchant}", Gateway, "mdOrder={order}&operation=deposited&status=1", 200),
    Row("POST /callbacks/satim/{merchant}", Gateway, "mdOrder={order}&operation=deposited&status=1", 200),

    Row("GET /pay/{open_link}", Link, "", 200),
    Row("GET /pay/{open_link}/", Link, "", 200),
    Row("GET /pay/{open_link}/terms", Link, "", 200),
    Row("POST /pay/{open_link}", Link, "terms=on", 303),
    Row("GET /pay/{paid_link}/return", Link, "", 303),
    Row("GET /pay/{paid_link}/result", Link, "", 200),
    Row("GET /pay/{paid_link}/receipt", Link, "", 200),
    Row("GET /pay/{paid_link}/receipt.pdf", Link, "", 200),
    Row("GET /pay/{paid_link}/receipt/email", Link, "", 200),
    Row("POST /pay/{paid_link}/receipt/email", Link, "email=client@example.dz", 303),
    Row("ANY /pay/{paid_link}/{nothing}", Link, "", 404),
    Row("GET /pay/logos/{nothing}", Anybody, "", 404),
    Row("ANY /pay", Anybody, "", 404),
    Row("ANY /pay/", Anybody, "", 404),

    Row("GET /console/login", Anybody, "", 200),
    Row("POST /console/login", Anybody, "name=nobody&password=nothing", 403),
    Row("GET /console/login/code", Anybody, "", 303),
    Row("POST /console/login/code", Anybody, "code=000000", 303),
    Row("GET /console/join/{nothing}", Anybody, "", 404),
    Row("POST /console/join/{nothing}", Anybody, "", 404),
    Row("GET /console/forgot", Anybody, "", 200),
    Row("POST /console/forgot", Anybody, "email=nobody@example.dz", 403),
    Row("GET /console/reset/{nothing}", Anybody, "", 404),
    Row("POST /console/reset/{nothing}", Anybody, "", 404),
    Row("GET /console/language/{language}", Anybody, "", 303),

    Row("GET /console", Role(ReadOnly), "", 200),
    Row("GET /console/", Role(ReadOnly), "", 200),
    Row("GET /console/payments", Role(ReadOnly), "", 200),
    Row("GET /console/export", Role(ReadOnly), "", 200),
    Row("GET /console/payments/{paid}", Role(ReadOnly), "", 200),
    Row("GET /console/payments/{paid}/receipt", Role(ReadOnly), "", 200),
    Row("GET /console/customers", Role(ReadOnly), "", 200),
    Row("GET /console/customers/{customer}", Role(ReadOnly), "", 200),
    Row("GET /console/customers/{customer}/export", Role(ReadOnly), "", 200),
    Row("GET /console/deliveries", Role(ReadOnly), "", 200),
    Row("GET /console/deliveries/{job}", Role(ReadOnly), "", 200),

    Row("GET /console/preferences", Role(Full), "", 200),
    Row("POST /console/preferences", Role(Full), "days_after=7", 303),
    Row("GET /console/link", Role(Full), "", 200),
    Row("POST /console/link", Role(Full), "amount=100&reference=by-hand", 303),
    Row("GET /console/payments/{paid}/refund", Role(Full), "amount=100&seen=0", 200),
    Row("POST /console/payments/{paid}/refund", Role(Full), "amount=100&seen=0", 303),
    Row("GET /console/payments/{held}/capture", Role(Full), "amount=100&seen=0", 200),
    Row("POST /console/payments/{held}/capture", Role(Full), "amount=100&seen=0", 303),
    Row("POST /console/payments/{open}/renew", Role(Full), "", 303),
    Row("POST /console/payments/{paid}/sync", Role(Full), "", 303),
    Row("GET /console/payments/{open}/cancel", Role(Full), "", 200),
    Row("POST /console/payments/{open}/cancel", Role(Full), "", 303),
    Row("GET /console/payments/{late}/reviews/{review}", Role(Full), "resolution=refund", 200),
    Row("POST /console/payments/{late}/reviews/{review}", Role(Full), "resolution=refund&seen=0", 303),
    Row("GET /console/payments/{bought}/erase", Role(Full), "", 200),
    Row("POST /console/payments/{bought}/erase", Role(Full), "", 303),
    Row("GET /console/customers/{customer}/erase", Role(Full), "", 200),
    Row("POST /console/customers/{customer}/erase", Role(Full), "", 303),
    Row("POST /console/deliveries/{job}/discard", Role(Full), "", 303),
    Row("POST /console/deliveries/{job}/replay", Role(Full), "", 303),
    Row("POST /console/deliveries/replay", Role(Full), "", 303),
    Row("POST /console/deliveries/test", Role(Full), "webhook={webhook}", 303),

    Row("GET /console/keys", Role(Owner), "", 200),
    Row("POST /console/keys", Role(Owner), "request=1&name=till&scope-read=on", 200),
    Row("GET /console/keys/{key}/revoke", Role(Owner), "", 200),
    Row("POST /console/keys/{key}/revoke", Role(Owner), "", 303),
    Row("GET /console/webhooks", Role(Owner), "", 200),
    Row("POST /console/webhooks", Role(Owner), "request=1&url={receiver}", 200),
    Row("GET /console/webhooks/{webhook}/rotate", Role(Owner), "", 200),
    Row("POST /console/webhooks/{webhook}/rotate", Role(Owner), "hours=0&version={version}", 200),
    Row("GET /console/webhooks/{webhook}/remove", Role(Owner), "", 200),
    Row("POST /console/webhooks/{webhook}/remove", Role(Owner), "", 303),
    Row("GET /console/people", Role(Owner), "", 200),
    Row("POST /console/people", Role(Owner), "email=new@example.dz&role=full", 200),
    Row("POST /console/people/withdraw", Role(Owner), "invitation={invitation}", 303),
    Row("GET /console/people/{person}", Role(Owner), "", 200),
    Row("POST /console/people/{person}", Role(Owner), "role=read-only", 303),
    Row("GET /console/audit", Role(Owner), "", 200),
    Row("GET /console/settings", Role(Owner), "", 200),
    Row("POST /console/settings", Role(Owner), "revision=0&shop.name=Stale", 422),
    Row("POST /console/settings/check", Role(Owner), "", 303),

    Row("GET /console/merchants", Role(Administrator), "", 200),
    Row("GET /console/merchants/new", Role(Administrator), "", 200),
    Row("POST /console/merchants/new", Role(Administrator), "", 422),
    Row("GET /console/suspend", Role(Administrator), "", 200),
    Row("POST /console/suspend", Role(Administrator), "", 303),
    Row("POST /console/resume", Role(Administrator), "", 303),
    Row("GET /console/operators", Role(Administrator), "", 200),
    Row("POST /console/operators", Role(Administrator), "email=second@example.dz", 200),
    Row("POST /console/operators/withdraw", Role(Administrator), "invitation={spare_invitation}", 303),
    Row("POST /console/operators/require-totp", Role(Administrator), "required=false", 303),
    Row("GET /console/operators/{person}", Role(Administrator), "", 200),
    Row("POST /console/operators/{person}", Role(Administrator), "action=unlock", 303),

    Row("GET /console/{nothing}", Operator, "", 404),
    Row("GET /console/switch", Operator, "", 200),
    Row("GET /console/account", Operator, "", 200),
    Row("GET /console/account/totp", Operator, "", 303),
    Row("POST /console/account/totp", Operator, "", 303),
    Row("POST /console/account", Operator, "action=begin-totp&password={password}", 303),
    Row("POST /console/logout", Operator, "", 303),
];
