use std::sync::Arc;

use satim::{Amount, Balance};

use super::reads::Ticket;
use super::text;
use crate::limits::{MAX_IDEMPOTENCY_KEY_CHARS, MAX_NOTE_CHARS};
use crate::model::{
    AttemptId, Operation, OperationId, OperationKind, Payment, PaymentId, Status, Step,
};
use crate::rules::Draft;
use crate::rules::requests::{self, Request};
use crate::{Error, Payments};

/// A request for a refund or a capture.
///
/// ```
/// use satim::Amount;
/// use satim_payments::NewOperation;
///
/// let part = NewOperation::new("return-7").amount("300".parse::<Amount>()?).actor("accounts");
/// let the_rest = NewOperation::new("return-8");
/// # Ok::<(), satim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct NewOperation {
    idempotency_key: String,
    amount: Option<Amount>,
    actor: Option<String>,
    attempt: Option<AttemptId>,
    expected_balance: Option<Balance>,
    reason: Option<String>,
    lines: Vec<u32>,
}

impl NewOperation {
    /// Asks for all that is left. However often one key is used on a payment, it is one operation.
    pub fn new(idempotency_key: impl Into<String>) -> Self {
        Self {
            idempotency_key: idempotency_key.into(),
            amount: None,
            actor: None,
            attempt: None,
            expected_balance: None,
            reason: None,
            lines: Vec::new(),
        }
    }

    /// Asks for this much only.
    #[must_use]
    pub fn amount(self, amount: impl Into<Option<Amount>>) -> Self {
        Self {
            amount: amount.into(),
            ..self
        }
    }

    /// Refunds a charge that was [set aside](Payment::set_aside), or releases it if it is a hold.
    /// A payment that counts no money and has one such charge needs none named.
    #[must_use]
    pub fn attempt(self, attempt: impl Into<Option<AttemptId>>) -> Self {
        Self {
            attempt: attempt.into(),
            ..self
        }
    }

    /// Says how much the caller saw was left. If the books show another balance, the call fails
    /// with `payment_changed`; if the gateway then does, a refund fails without being sent.
    #[must_use]
    pub fn expected_balance(self, balance: impl Into<Option<Balance>>) -> Self {
        Self {
            expected_balance: balance.into(),
            ..self
        }
    }

    /// Says why, in at most 1,000 characters. A repeat under the same key keeps the first reason,
    /// and an erased payment keeps none.
    #[must_use]
    pub fn reason(self, reason: impl Into<String>) -> Self {
        Self {
            reason: Some(reason.into()),
            ..self
        }
    }

    /// Says how many of each item the amount is [the refund for](Payment::refund_for).
    #[doc(hidden)]
    #[must_use]
    pub fn lines(self, lines: Vec<u32>) -> Self {
        Self { lines, ..self }
    }

    /// Names who asks, for the timeline.
    #[must_use]
    pub fn actor(self, name: impl Into<String>) -> Self {
        Self {
            actor: Some(name.into()),
            ..self
        }
    }
}

impl Payments {
    /// Journals a refund, and gives it as it stands after a few seconds' wait at most.
    /// It is sent to the gateway at most once, whatever becomes of this call.
    ///
    /// # Errors
    /// `idempotency_key_reused`, `operation_open`, `payment_not_paid`, `amount_over_balance`,
    /// `too_many_operations`, `payment_changed`, `payment_in_review`; `gateway_unavailable` if the
    /// order's [former account](crate::PaymentsBuilder::former_account) was not given.
    /// A refusal by the gateway is no error, but a failed operation.
    pub async fn refund(&self, id: &PaymentId, request: NewOperation) -> Result<Operation, Error> {
        self.operate(id, OperationKind::Refund, request).await
    }

    /// Journals the capture of a hold, as [`refund`](Self::refund) does a refund.
    /// A hold is captured once; what is not captured is let go.
    ///
    /// # Errors
    /// As a refund, with `payment_not_authorized` for `payment_not_paid`.
    pub async fn capture(&self, id: &PaymentId, request: NewOperation) -> Result<Operation, Error> {
        self.operate(id, OperationKind::Capture, request).await
    }

    /// Closes an open payment, or reverses its hold. Repeating it is harmless.
    /// It waits a few seconds at most for the gateway to close the pages that were handed out.
    ///
    /// A reversal is an operation: the payment stays authorized until the gateway shows it.
    /// Once the gateway has failed one, no other is sent: capture the hold, and refund it.
    ///
    /// # Errors
    /// `payment_not_open` once it is paid or expired; `operation_open`.
    pub async fn cancel(&self, id: &PaymentId, actor: Option<&str>) -> Result<Payment, Error> {
        self.cancel_by(id, actor, requests::cancel).await
    }

    /// As [`cancel`](Self::cancel), for a person who saw the payment with this status. It never
    /// releases a hold that arrived after they looked.
    ///
    /// # Errors
    /// As `cancel`, and `payment_changed`.
    pub async fn cancel_if(
        &self,
        id: &PaymentId,
        seen: Status,
        actor: Option<&str>,
    ) -> Result<Payment, Error> {
        self.cancel_by(id, actor, move |draft| {
            requests::cancel_as_seen(draft, seen)
        })
        .await
    }

    async fn cancel_by(
        &self,
        id: &PaymentId,
        actor: Option<&str>,
        rule: impl Fn(&mut Draft) -> Result<Option<OperationId>, Error> + Send + Sync + 'static,
    ) -> Result<Payment, Error> {
        match self
            .inner
            .store
            .change(id, text::actor(actor)?, rule)
            .await?
        {
            (_, Some(reversal)) => self.await_operation(id, &reversal).await,
            (payment, None) => Ok(self
                .redeem(Ticket::of(&payment), self.inner.max_wait)
                .await?
                .payment),
        }
    }

    async fn operate(
        &self,
        id: &PaymentId,
        kind: OperationKind,
        request: NewOperation,
    ) -> Result<Operation, Error> {
        let key = text::line(
            "idempotency_key",
            &request.idempotency_key,
            MAX_IDEMPOTENCY_KEY_CHARS,
        )?;
        let reason = text::paragraph("reason", request.reason.as_deref(), MAX_NOTE_CHARS)?;
        let reason = reason.map(String::from);
        let (key, inner) = (key.to_owned(), Arc::clone(&self.inner));
        let journal = move |draft: &mut Draft| {
            let asked = Request {
                kind,
                amount: request.amount,
                idempotency_key: &key,
                attempt: request.attempt.as_ref(),
                expected_balance: request.expected_balance,
                reason: reason.as_deref(),
                lines: &request.lines,
            };
            let earlier = draft.payment.operations.len();
            let id = requests::operate(draft, asked)?;
            // A repeat gets its answer, whatever has become of the login.
            let new = draft.payment.operations.get(earlier);
            if let Some(attempt) = new.and_then(|it| draft.position_of(&it.attempt_id)) {
                inner.ensure_login_for(&draft.payment.attempts[attempt])?;
            }
            Ok(id)
        };
        let actor = text::actor(request.actor.as_deref())?;
        let (_, operation) = self.inner.store.change(id, actor, journal).await?;
        let payment = self.await_operation(id, &operation).await?;
        payment
            .operation(&operation)
            .cloned()
            .ok_or_else(|| Error::not_found("operation"))
    }

    /// Waits for the read that follows the sending too, so that the totals include the operation.
    pub(super) async fn await_operation(
        &self,
        id: &PaymentId,
        operation: &OperationId,
    ) -> Result<Payment, Error> {
        let at_rest = |payment: &Payment| {
            let all_read = payment
                .attempts
                .iter()
                .all(|it| it.watch.hints_served >= it.watch.hints);
            let step = payment.operation(operation).map(|operation| operation.step);
            step.is_none_or(|step| step.is_final() || (all_read && step != Step::Sending))
        };
        self.wait_until(id, self.inner.max_wait, at_rest).await
    }
}
