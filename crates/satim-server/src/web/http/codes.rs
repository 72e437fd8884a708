//! The codes of problem documents. Tests hold this list to the source, the manual and the release.

use utoipa::openapi::extensions::Extensions;
use utoipa::openapi::schema::{Object, ObjectBuilder, Type};

const CODES: &[&str] = &[
    "amount_over_balance",
    "bill_changed",
    "bill_not_open",
    "bill_not_repeating",
    "bill_paid",
    "body_too_large",
    "database_unavailable",
    "gateway_unavailable",
    "holds_unavailable",
    "idempotency_key_reused",
    "incomplete_body",
    "internal",
    "invalid_callback",
    "invalid_event",
    "invalid_field",
    "invalid_sheet",
    "invalid_signature",
    "job_applied",
    "job_not_dead",
    "job_running",
    "link_ended",
    "link_full",
    "link_paused",
    "mail_not_set_up",
    "malformed_json",
    "merchant_suspended",
    "method_not_allowed",
    "missing_idempotency_key",
    "missing_scope",
    "no_email_address",
    "no_encryption_key",
    "not_found",
    "operation_open",
    "payment_changed",
    "payment_expired",
    "payment_in_review",
    "payment_not_authorized",
    "payment_not_open",
    "payment_not_paid",
    "recovering",
    "reference_in_use",
    "resolution_not_possible",
    "review_closed",
    "stale_cursor",
    "too_busy",
    "too_many_attempts",
    "too_many_callbacks",
    "too_many_imports",
    "too_many_operations",
    "too_many_requests",
    "too_many_secrets",
    "too_many_webhooks",
    "unauthorized",
    "waiting_period",
    "webhook_in_settings",
    "webhook_removed",
];

/// Not an `enum`, because a generated client would then refuse the codes of a later release.
pub(super) fn code_schema() -> Object {
    ObjectBuilder::new()
        .schema_type(Type::String)
        .description(Some(
            "A stable word for the cause. A later release may add others.",
        ))
        .extensions(Some(Extensions::from_iter([("x-extensible-enum", CODES)])))
        .build()
}
