"""What became of refunds, captures and releases, whoever asked for them."""

from odoo import models

from ..api import Json


class PaymentTransaction(models.Model):
    _inherit = "payment.transaction"

    def _satim_settle(self, operation: Json) -> None:
        is_refund = self.operation == "refund"
        if is_refund:
            self.provider_reference = operation.get("id")
        if operation["status"] == "failed":
            self.satim_idempotency_key = False
            if is_refund:
                self._set_error(operation["message"])
            else:
                self._satim_tell_staff(
                    self.env._("The hold was not captured: %s", operation["message"])
                )
            # The reading that follows may fail too, and must not bring this request back.
            self.env.cr.commit()
        elif operation["status"] == "succeeded" and is_refund:
            self.satim_idempotency_key = False
            self._set_done()

    def _satim_follow_operations(self, payment: Json) -> None:
        """The gateway can accept an operation, and then not carry it out.

        So a capture is unknown until the payment shows it, and a refund that was booked can still fail.
        """
        if payment["status"] != "authorized":
            self.satim_idempotency_key = False
        failed = {
            it["id"]: it for it in payment["operations"] if it["status"] == "failed"
        }
        for refund in self._satim_refunds("done"):
            if operation := failed.get(refund.provider_reference):
                refund._set_canceled(
                    operation["message"], extra_allowed_states=("done",)
                )

    def _satim_failed_operation(self, payment: Json) -> str:
        """The problem, if the latest operation has failed. Whoever asked for it may not have seen that."""
        if payment["status"] == "authorized" and payment["operations"]:
            latest = payment["operations"][-1]
            if latest["status"] == "failed":
                is_release = latest["kind"] == "reverse"
                return "release_failed" if is_release else "capture_failed"
        refund = self.child_transaction_ids.sorted("id")[-1:]
        is_failed = self.state == "done" and refund.state in ("error", "cancel")
        return "refund_failed" if is_failed else ""

    def _satim_book_other_refunds(self, payment: Json) -> None:
        """Books the refunds that were made elsewhere, as the part of satim's total that Odoo lacks."""
        # While one of ours is unknown, the total may already include it.
        if self.state != "done" or self._satim_refunds("pending"):
            return
        missing = float(payment["amount_refunded"]) - (
            self.amount - self._satim_balance()
        )
        if self.currency_id.compare_amounts(missing, 0) > 0:
            refund = self._create_child_transaction(missing, is_refund=True)
            refund._set_done(
                state_message=self.env._("This refund was made outside Odoo.")
            )
