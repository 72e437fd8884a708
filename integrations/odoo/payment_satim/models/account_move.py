from typing import Any

from odoo import fields, models

from ..api import Json


class AccountMove(models.Model):
    _inherit = "account.move"

    satim_summary = fields.Html(
        "Card Payments",
        compute="_compute_satim_summary",
        sanitize=False,
        groups="base.group_user",
    )

    def _compute_satim_summary(self) -> None:
        for move in self:
            move.satim_summary = (
                move._origin.sudo().transaction_ids._satim_render_summary()
            )

    def write(self, vals: Json) -> bool:
        if "state" in vals:
            self.sudo().transaction_ids._satim_sync_after_commit()
        return bool(super().write(vals))

    def _get_invoice_next_payment_values(self, *args: Any, **kwargs: Any) -> Json:
        values: Json = super()._get_invoice_next_payment_values(*args, **kwargs)
        if amount := self.env.context.get("satim_discounted_amount"):
            values["amount_due"] = amount
        return values
