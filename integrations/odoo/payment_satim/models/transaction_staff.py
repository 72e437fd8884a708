"""What the staff see of a payment, and how they learn of a problem."""

from odoo import SUPERUSER_ID, fields, models

from ..api import Json

ACTIVITY_TYPE = "payment_satim.activity_type_check_payment"


class PaymentTransaction(models.Model):
    _inherit = "payment.transaction"

    satim_order_number = fields.Char("Order Number", readonly=True, copy=False)
    satim_approval_code = fields.Char("Approval Code", readonly=True, copy=False)
    satim_receipt_url = fields.Char("Receipt", readonly=True, copy=False)
    satim_review_reason = fields.Char("Open Review", readonly=True, copy=False)
    satim_problem = fields.Selection(
        [
            ("review", "satim has opened a review. Close it in satim's console."),
            (
                "amount_differs",
                "The amount or the currency is not the one that was asked for, so the money is not booked. Refund it in satim's console.",
            ),
            (
                "order_changed",
                "The money arrived after the order or the invoice was changed, cancelled or paid, so it is not booked. Undo the change, or refund it in satim's console.",
            ),
            (
                "reversed",
                "The payment was undone at the gateway, and the customer has the money back.",
            ),
            (
                "release_failed",
                "The hold could not be released. Capture it and then refund it, or ask SATIM to release it.",
            ),
            (
                "capture_failed",
                "The hold could not be captured, so the money is not yours yet. Capture it again, or release it.",
            ),
            (
                "refund_failed",
                "The last refund failed, so the customer has not received that money. You can make the refund again.",
            ),
            (
                "not_booked",
                "The money has moved, but Odoo could not book it. The server's log gives the cause.",
            ),
        ],
        "Problem",
        readonly=True,
        copy=False,
    )
    satim_summary = fields.Html(
        "Card Payments", compute="_compute_satim_summary", sanitize=False
    )

    def _compute_satim_summary(self) -> None:
        for tx in self:
            tx.satim_summary = (
                (tx.source_transaction_id or tx).sudo()._satim_render_summary()
            )

    def _satim_render_summary(self) -> object:
        transactions = self.filtered(
            lambda tx: (
                tx.provider_code == "satim"
                and (
                    tx.satim_problem
                    or tx.satim_order_number
                    or tx.state in ("authorized", "done")
                )
            )
        )
        return bool(transactions) and self.env["ir.qweb"]._render(
            "payment_satim.summary", {"transactions": transactions}
        )

    def _satim_remember(self, payment: Json) -> None:
        approved = [it for it in payment["attempts"] if it["approved_at"]]
        # A second charge is set aside, and is not the one that the receipt shows.
        set_aside = [it["attempt_id"] for it in payment["set_aside"]]
        attempt: Json = next((it for it in approved if it["id"] not in set_aside), {})
        self.write(
            {
                "provider_reference": payment["id"],
                "satim_order_number": attempt.get("order_number"),
                "satim_approval_code": attempt.get("approval_code"),
                "satim_receipt_url": payment["paid_at"]
                and f"{payment['checkout_url']}/receipt.pdf",
                "satim_review_reason": (payment["review"] or {}).get("reason"),
            }
        )
        self._satim_plan_next_check(payment)

    def _satim_report(self, problem: str) -> None:
        """Gives the person in charge one activity for each problem, and takes it back when the problem ends."""
        if problem == (self.satim_problem or ""):
            return
        self.satim_problem = problem or False
        activity_type = self.env.ref(ACTIVITY_TYPE)
        for document in self._satim_documents():
            document.activity_ids.filtered(
                lambda it: (
                    it.activity_type_id == activity_type
                    and it.summary == self.reference
                )
            ).unlink()
            if not problem:
                continue
            user = document.user_id
            if not user.active or user.share:
                user = self.env.ref("base.user_admin")
            texts = self._fields["satim_problem"]._description_selection(
                self.with_context(lang=user.lang).env
            )
            document.activity_schedule(
                ACTIVITY_TYPE,
                summary=self.reference,
                note=dict(texts)[problem],
                user_id=user.id,
            )

    def _satim_tell_staff(self, message: str) -> None:
        self.with_user(SUPERUSER_ID)._log_message_on_linked_documents(message)

    def _build_action_feedback_notification(self) -> Json:
        action: Json = super()._build_action_feedback_notification()
        failed = self.filtered(
            lambda tx: tx.provider_code == "satim" and tx.state == "error"
        )
        if failed:
            message = self.env._("No money has moved: %s", failed[0].state_message)
            action["params"].update(message=message, sticky=True)
        elif any(self.mapped("satim_idempotency_key")):
            message = self.env._(
                "The outcome is unknown. Odoo keeps asking satim, and the money will not move twice."
            )
            action["params"].update(type="warning", message=message, sticky=True)
        return action
