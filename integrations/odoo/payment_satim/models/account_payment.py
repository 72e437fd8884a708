from odoo import models


class AccountPayment(models.Model):
    _inherit = "account.payment"

    def _compute_amount_available_for_refund(self) -> None:
        """Odoo also subtracts a refund that was booked and then failed."""
        super()._compute_amount_available_for_refund()
        for payment in self:
            tx = payment.payment_transaction_id.sudo()
            if tx.provider_code == "satim" and tx._satim_refunds("cancel"):
                payment.amount_available_for_refund = tx._satim_balance()
