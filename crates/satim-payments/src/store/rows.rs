//! Each of a payment's parts as a row: how it is written, and how it is read.

use std::collections::HashSet;

use satim::Balance;
use satim_inbox::{Row, Transaction};

use super::columns::{Columns, OnConflict, centimes, insert, list_to_json, to_json};
use super::commons::Key;
use crate::Error;
use crate::model::{Attempt, Operation, Payment, PaymentId, Review, Step, Terms, TimelineEntry};

const BY_POSITION: OnConflict = OnConflict::Replace {
    key: &["payment_id", "position"],
};

/// A part of a payment, with the payment's key and its position there.
pub(super) type Part<'a, T> = (Key<'a>, i64, &'a T);

/// Gives those that were stored: the id or the reference of each other one is taken.
pub(super) async fn insert_payments(
    tx: &mut Transaction,
    payments: &[(&str, &Payment)],
) -> Result<HashSet<(String, PaymentId)>, Error> {
    let inserted = put_payments(tx, payments, OnConflict::Skip).await?;
    inserted
        .iter()
        .map(|row| Ok((row.get("app")?, row.parsed("id")?)))
        .collect()
}

/// Writes the columns that can change. An upsert finds each row by its key, whatever the planner
/// believes of the table.
pub(super) async fn write_payments(
    tx: &mut Transaction,
    payments: &[(&str, &Payment)],
) -> Result<(), Error> {
    let update = OnConflict::Update {
        key: &["id"],
        columns: &[
            "status",
            "amount_captured",
            "amount_refunded",
            "description",
            "language",
            "version",
            "expires_at",
            "paid_at",
        ],
    };
    put_payments(tx, payments, update).await.map(drop)
}

async fn put_payments(
    tx: &mut Transaction,
    payments: &[(&str, &Payment)],
    conflict: OnConflict,
) -> Result<Vec<Row>, Error> {
    let written = insert!(tx, "pay_payments", conflict, payments, |(app, payment)| {
        app: app,
        id: payment.id.as_str(),
        reference: &payment.reference,
        status: payment.status.as_str(),
        amount: centimes(payment.amount),
        amount_captured: centimes(payment.amount_captured),
        amount_refunded: centimes(payment.amount_refunded),
        currency: payment.currency.as_str(),
        description: &payment.description,
        language: payment.language.as_str(),
        capture: payment.capture.as_str(),
        return_url: &payment.return_url,
        metadata: payment.metadata.as_json(),
        checkout_token: &payment.checkout_token,
        version: payment.version,
        created_at: payment.created_at,
        expires_at: payment.expires_at,
        paid_at: payment.paid_at,
        customer_id: payment.customer_id.as_ref().map(|id| id.as_str()),
        link_id: payment.link_id.as_ref().map(|id| id.as_str()),
        bill_id: payment.bill_id.as_ref().map(|id| id.as_str()),
        items: list_to_json(&payment.items)?,
        answers: list_to_json(&payment.answers)?,
        success_url: &payment.success_url,
        failure_url: &payment.failure_url,
        erased_at: payment.erased_at,
    });
    match written {
        Err(error) if error.is_unique_violation() => Err(Error::reference_in_use(
            "another payment under this reference is open or paid",
        )),
        written => Ok(written?),
    }
}

/// The payment without its attempts, operations and reviews, or its link's address.
pub(super) fn read_payment(row: &Row) -> Result<Payment, Error> {
    Ok(Payment {
        id: row.parsed("id")?,
        reference: row.get("reference")?,
        status: row.parsed("status")?,
        amount: row.amount("amount")?,
        amount_captured: row.balance("amount_captured")?,
        amount_refunded: row.balance("amount_refunded")?,
        currency: row.parsed("currency")?,
        description: row.get("description")?,
        language: row.parsed("language")?,
        capture: row.parsed("capture")?,
        return_url: row.get("return_url")?,
        metadata: row.parsed("metadata")?,
        checkout_url: String::new(),
        checkout_token: row.get("checkout_token")?,
        unpayable_reason: None,
        version: row.get("version")?,
        created_at: row.get("created_at")?,
        expires_at: row.get("expires_at")?,
        paid_at: row.get("paid_at")?,
        customer_id: row.parsed_option("customer_id")?,
        link_id: row.parsed_option("link_id")?,
        bill_id: row.parsed_option("bill_id")?,
        items: row.json::<Option<_>>("items")?.unwrap_or_default(),
        answers: row.json::<Option<_>>("answers")?.unwrap_or_default(),
        success_url: row.get("success_url")?,
        failure_url: row.get("failure_url")?,
        erased_at: row.get("erased_at")?,
        attempts: Vec::new(),
        operations: Vec::new(),
        reviews: Vec::new(),
    })
}

pub(super) async fn write_attempts(
    tx: &mut Transaction,
    attempts: &[Part<'_, Attempt>],
) -> Result<(), Error> {
    insert!(tx, "pay_attempts", BY_POSITION, attempts, |((app, payment), position, attempt)| {
        app: app,
        payment_id: payment.as_str(),
        position: position,
        id: attempt.id.as_str(),
        order_number: attempt.order_number.as_str(),
        order_id: attempt.order_id.as_ref().map(|id| id.as_str()),
        account: &attempt.account,
        form_url: &attempt.form_url,
        state: attempt.state.as_str(),
        refusal: attempt.refusal.map(|cause| cause.as_str()),
        message: &attempt.message,
        approval_code: &attempt.approval_code,
        created_at: attempt.created_at,
        approved_at: attempt.approved_at,
        live: attempt.live,
        standing: attempt.standing.as_str(),
        funds: to_json(&attempt.funds)?,
        watch: to_json(&attempt.watch)?,
        failing_since: attempt.failing_since,
        restored_at: attempt.restored_at,
        set_aside: attempt.has_money_set_aside(),
    })?;
    Ok(())
}

/// Its lines in the timeline go with it, so that no number of tries makes a payment grow.
pub(super) async fn delete_attempt(
    tx: &mut Transaction,
    (app, payment): Key<'_>,
    attempt: &Attempt,
) -> Result<(), Error> {
    for (table, column) in [("pay_attempts", "id"), ("pay_history", "subject")] {
        let sql = format!(
            "DELETE FROM {table} WHERE environment = $1 AND app = $2 AND payment_id = $3 AND {column} = $4"
        );
        tx.across_apps(sql)
            .planned_once()
            .bind(app)
            .bind(payment.as_str())
            .bind(attempt.id.as_str())
            .execute()
            .await?;
    }
    Ok(())
}

/// What [`read_attempt`] needs. No name is also that of a payment's column, so a row can hold both.
pub(super) const ATTEMPT_COLUMNS: &str = "
    payment_id, position, id AS attempt_id, order_number, order_id, form_url, state, refusal, message,
    approval_code, created_at AS attempt_created_at, approved_at, live, standing, funds, watch,
    failing_since, restored_at, account";

pub(super) fn read_attempt(row: &Row) -> Result<Attempt, Error> {
    Ok(Attempt {
        id: row.parsed("attempt_id")?,
        order_number: row.parsed("order_number")?,
        order_id: row.parsed_option("order_id")?,
        account: row.get("account")?,
        form_url: row.get("form_url")?,
        state: row.parsed("state")?,
        refusal: row.parsed_option("refusal")?,
        message: row.get("message")?,
        approval_code: row.get("approval_code")?,
        created_at: row.get("attempt_created_at")?,
        approved_at: row.get("approved_at")?,
        live: row.get("live")?,
        standing: row.parsed("standing")?,
        funds: row.json("funds")?,
        watch: row.json("watch")?,
        failing_since: row.get("failing_since")?,
        restored_at: row.get("restored_at")?,
    })
}

pub(super) async fn write_operations(
    tx: &mut Transaction,
    operations: &[Part<'_, Operation>],
) -> Result<(), Error> {
    insert!(tx, "pay_operations", BY_POSITION, operations, |((app, payment), position, operation)| {
        app: app,
        payment_id: payment.as_str(),
        position: position,
        id: operation.id.as_str(),
        attempt_id: operation.attempt_id.as_str(),
        kind: operation.kind.as_str(),
        amount: centimes(operation.amount),
        requested: operation.requested.map(centimes),
        step: operation.step.as_str(),
        message: &operation.message,
        created_at: operation.created_at,
        sent_at: operation.sent_at,
        funds_before: operation.funds_before.as_ref().map(to_json).transpose()?,
        may_land: operation.may_land,
        met_an_error: operation.met_an_error,
        expected_balance: operation.expected_balance.map(centimes),
        reason: &operation.reason,
        lines: list_to_json(&operation.lines)?,
    })?;
    Ok(())
}

pub(super) fn read_operation(row: &Row) -> Result<Operation, Error> {
    let step: Step = row.parsed("step")?;
    Ok(Operation {
        id: row.parsed("id")?,
        attempt_id: row.parsed("attempt_id")?,
        kind: row.parsed("kind")?,
        amount: row.amount("amount")?,
        requested: row.amount_option("requested")?,
        status: step.status(),
        step,
        message: row.get("message")?,
        created_at: row.get("created_at")?,
        sent_at: row.get("sent_at")?,
        funds_before: row.json("funds_before")?,
        may_land: row.get("may_land")?,
        met_an_error: row.get("met_an_error")?,
        reason: row.get("reason")?,
        lines: row.json::<Option<_>>("lines")?.unwrap_or_default(),
        expected_balance: row.decoded("expected_balance", |it: Option<u64>| {
            it.map(Balance::from_centimes).transpose()
        })?,
    })
}

pub(super) async fn write_reviews(
    tx: &mut Transaction,
    reviews: &[Part<'_, Review>],
) -> Result<(), Error> {
    insert!(tx, "pay_reviews", BY_POSITION, reviews, |((app, payment), position, review)| {
        app: app,
        payment_id: payment.as_str(),
        position: position,
        id: review.id.as_str(),
        attempt_id: review.attempt_id.as_str(),
        operation_id: review.operation_id.as_ref().map(|id| id.as_str()),
        reason: review.reason.as_str(),
        evidence: to_json(&review.evidence)?,
        created_at: review.created_at,
        closure: review.closure.as_ref().map(to_json).transpose()?,
    })?;
    Ok(())
}

pub(super) fn read_review(row: &Row, payment: &Payment) -> Result<Review, Error> {
    let attempt_id = row.parsed("attempt_id")?;
    let attempt = payment.attempts.iter().find(|it| it.id == attempt_id);
    let attempt = attempt.ok_or_else(|| Error::corrupt("review", "its attempt is missing"))?;
    Ok(Review {
        id: row.parsed("id")?,
        attempt_id,
        expected: Some(Terms::of(payment, attempt)),
        operation_id: row.parsed_option("operation_id")?,
        reason: row.parsed("reason")?,
        evidence: row.json("evidence")?,
        created_at: row.get("created_at")?,
        closure: row.json("closure")?,
    })
}

pub(super) async fn write_entries(
    tx: &mut Transaction,
    entries: &[(Key<'_>, &TimelineEntry)],
) -> Result<(), Error> {
    insert!(tx, "pay_history", OnConflict::Fail, entries, |((app, payment), entry)| {
        app: app,
        payment_id: payment.as_str(),
        at: entry.at,
        kind: entry.kind.as_str(),
        subject: &entry.subject,
        state: &entry.state,
        actor: &entry.actor,
        detail: &entry.detail,
    })?;
    Ok(())
}

pub(super) fn read_entry(row: &Row) -> Result<TimelineEntry, Error> {
    Ok(TimelineEntry {
        at: row.get("at")?,
        kind: row.parsed("kind")?,
        subject: row.get("subject")?,
        state: row.get("state")?,
        actor: row.get("actor")?,
        detail: row.get("detail")?,
        job: None,
    })
}
