use satim::Amount;

use super::text;
use crate::limits::MAX_IDEMPOTENCY_KEY_CHARS;
use crate::model::{Operation, OperationId, OperationKind, Payment, PaymentId, Step};
use crate::rules::requests;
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
}

impl NewOperation {
    /// Asks for all that is left. However often one key is used on a payment, it is one operation.
    pub fn new(idempotency_key: impl Into<String>) -> Self {
        Self {
            idempotency_key: idempotency_key.into(),
            amount: None,
            actor: None,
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
    /// `too_many_operations`. A refusal by the gateway is no error, but a failed operation.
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
    ///
    /// A reversal is an operation: the payment stays authorized until the gateway shows it.
    ///
    /// # Errors
    /// `payment_not_open` once it is paid or expired; `operation_open`.
    pub async fn cancel(&self, id: &PaymentId, actor: Option<&str>) -> Result<Payment, Error> {
        match self
            .inner
            .store
            .change(id, text::actor(actor)?, requests::cancel)
            .await?
        {
            (_, Some(reversal)) => self.await_operation(id, &reversal).await,
            (payment, None) => Ok(payment),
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
        let journal = |draft: &mut _| requests::operate(draft, kind, request.amount, key);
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
