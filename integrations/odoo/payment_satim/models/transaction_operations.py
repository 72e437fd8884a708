"""Refunds, captures and releases.

Odoo rolls a failed request back, and may run it again. So an operation is first committed with its
idempotency key, and every later reading sends that same request until satim gives its outcome.
"""

import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from odoo import fields, models
from odoo.exceptions import UserError

from ..api import ApiError, Json, Refused, amount_text


class PaymentTransaction(models.Model):
    _inherit = "payment.transaction"

    # On a refund, or on a hold that is being captured. Both are cleared when the outcome is known.
    satim_idempotency_key = fields.Char("Idempotency Key", readonly=True, copy=False)
    satim_expected_balance = fields.Monetary(
        "Expected Balance", readonly=True, copy=False
    )

    def _satim_refunds(self, *states: str) -> models.Model:
        return self.child_transaction_ids.filtered(
            lambda tx: tx.operation == "refund" and tx.state in states
        )

    def _satim_balance(self) -> float:
        return float(self.amount + sum(self._satim_refunds("done").mapped("amount")))

    def _satim_unsettled(self) -> models.Model:
        return (self | self.child_transaction_ids).filtered("satim_idempotency_key")

    def _refund(self, amount_to_refund: float | None = None) -> models.Model:
        if self.provider_code != "satim":
            return super()._refund(amount_to_refund=amount_to_refund)
        with self._satim_recording():
            amount = (
                self._satim_balance() if amount_to_refund is None else amount_to_refund
            )
            refund = self._satim_refunds("pending") or self._satim_new_refund(amount)
            if self.currency_id.compare_amounts(-refund.amount, amount):
                raise UserError(
                    self.env._(
                        "The outcome of an earlier refund is still unknown. Wait for it before you make another."
                    )
                )
        return refund

    def _satim_new_refund(self, amount: float) -> models.Model:
        compare, balance = self.currency_id.compare_amounts, self._satim_balance()
        if compare(self.env.context.get("satim_balance_seen", balance), balance):
            raise UserError(
                self.env._(
                    "A refund was made since you opened this window. Close it, and look at the payment again."
                )
            )
        if (
            self.operation == "refund"
            or compare(amount, 0) <= 0
            or compare(amount, balance) > 0
        ):
            raise UserError(
                self.env._(
                    "A refund must be more than 0, and at most %s.",
                    self.currency_id.format(max(balance, 0)),
                )
            )
        refund = self._create_child_transaction(
            amount,
            is_refund=True,
            state="pending",
            is_post_processed=True,
            satim_idempotency_key=str(uuid.uuid4()),
            satim_expected_balance=balance,
        )
        refund._log_sent_message()
        return refund

    def _capture(self, amount_to_capture: float | None = None) -> models.Model:
        if self.provider_code != "satim":
            return super()._capture(amount_to_capture=amount_to_capture)
        with self._satim_recording():
            if amount_to_capture and self.currency_id.compare_amounts(
                amount_to_capture, self.amount
            ):
                raise UserError(self.env._("A hold can only be captured in full."))
            if self.state == "authorized" and not self.satim_idempotency_key:
                self.satim_idempotency_key = str(uuid.uuid4())
        if self.state == "error":
            raise UserError(
                self.env._(
                    "The hold was captured, but the money is not booked. Reload the page to see why."
                )
            )
        if self.state != "done" and not self.satim_idempotency_key:
            raise UserError(
                self.env._(
                    "The hold was not captured. The order's history gives the cause."
                )
            )
        return self

    def _void(self, amount_to_void: float | None = None) -> models.Model:
        if self.provider_code != "satim":
            return super()._void(amount_to_void=amount_to_void)
        self._satim_ensure_connected()
        with self._satim_locked():
            # A capture that never arrived must not follow the release.
            self.satim_idempotency_key = False
        try:
            is_accepted = self._satim_cancel(self.provider_reference)
        except ApiError as error:
            raise UserError(
                self.env._(
                    "satim did not confirm the release (%s). You can safely try again.",
                    str(error),
                )
            ) from None
        self._satim_try_sync()
        self.env.invalidate_all()
        if not is_accepted and self.state != "cancel":
            raise UserError(
                self.env._(
                    "The hold was not released. It may have been captured. Reload the page."
                )
            )
        return self

    def _satim_ensure_connected(self) -> None:
        self._ensure_provider_is_not_disabled()
        if not self.provider_id._satim_usable_key():
            raise UserError(
                self.env._(
                    "This database is not connected to satim. Open the payment provider's settings."
                )
            )

    @contextmanager
    def _satim_recording(self) -> Iterator[None]:
        """Commits the operation that the block records, and then sends it.

        No error leaves the sending, so Odoo never runs the request again once the key is committed.
        """
        self._satim_ensure_connected()
        with self._satim_locked():
            earlier = self._satim_unsettled()
            yield
            new = self._satim_unsettled() - earlier
            self.satim_next_check = fields.Datetime.now()
        self._satim_try_sync(new_keys=new.mapped("satim_idempotency_key"))
        self.env.invalidate_all()

    def _satim_send_operations(self, new_keys: Collection[str]) -> None:
        """`new_keys` belong to the requests that a person has just asked for."""
        for tx in self._satim_unsettled():
            is_new = tx.satim_idempotency_key in new_keys
            if tx == self and not is_new and not self._satim_fits_documents():
                # The order was cancelled since. If the capture did arrive, the reading shows it.
                self.satim_idempotency_key = False
            else:
                tx._satim_settle(self._satim_send(tx, is_new))

    def _satim_send(self, tx: models.Model, is_new: bool) -> Json:
        path, body = "capture", {"amount": amount_text(abs(tx.amount))}
        if tx.operation == "refund":
            path = "refunds"
            body["expected_balance"] = amount_text(tx.satim_expected_balance)
        try:
            operation: Json = self.provider_id._satim_client().post(
                f"payments/{self.provider_reference}/{path}",
                body,
                tx.satim_idempotency_key,
            )
        except Refused as refusal:
            # A refused API key, say, tells nothing about an earlier try of this request.
            if not is_new and refusal.status not in (409, 422):
                raise
            return {"status": "failed", "message": str(refusal)}
        return operation
