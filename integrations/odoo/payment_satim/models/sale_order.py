from odoo import models


class SaleOrder(models.Model):
    _name = "sale.order"
    _inherit = ("sale.order", "payment_satim.document.mixin")

    def unlink(self) -> bool:
        self.sudo().transaction_ids._satim_sync_after_commit()
        return bool(super().unlink())

    def _satim_paid(self) -> float:
        """Odoo's own figure counts only online payments, and not the cash that has paid an invoice."""
        invoices = self.invoice_ids.filtered(
            lambda move: (
                move.move_type == "out_invoice"
                and move.payment_state in ("partial", "in_payment", "paid")
                # The money of an invoice for several orders cannot be shared out.
                and move.invoice_line_ids.sale_line_ids.order_id == self
            )
        )
        settled = sum(move.amount_total - move.amount_residual for move in invoices)
        return float(max(self.amount_paid, settled))

    def _is_confirmation_amount_reached(self) -> bool:
        """A down payment that was rounded down is still enough. Its centimes stay due."""
        counted = self.sudo().transaction_ids.filtered(
            lambda tx: tx.state in ("authorized", "done")
        )
        offered = self.amount_paid + max(counted.mapped("satim_rounding"), default=0)
        is_enough = (
            self.currency_id.compare_amounts(
                self._get_prepayment_required_amount(), offered
            )
            <= 0
        )
        return bool(
            super()._is_confirmation_amount_reached()
            or (offered != self.amount_paid and is_enough)
        )
