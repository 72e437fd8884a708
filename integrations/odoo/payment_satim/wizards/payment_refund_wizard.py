from odoo import api, fields, models


class PaymentRefundWizard(models.TransientModel):
    _inherit = "payment.refund.wizard"

    # Kept from when the window opened, so that a second click finds that the balance has changed.
    satim_balance_seen = fields.Monetary(
        "Balance Seen",
        compute="_compute_satim_balance_seen",
        store=True,
        readonly=False,
        precompute=True,
    )

    @api.depends("payment_id")
    def _compute_satim_balance_seen(self) -> None:
        for wizard in self:
            wizard.satim_balance_seen = wizard.payment_id.amount_available_for_refund

    def action_refund(self) -> object:
        wizard = self.with_context(satim_balance_seen=self.satim_balance_seen)
        return super(PaymentRefundWizard, wizard).action_refund()
