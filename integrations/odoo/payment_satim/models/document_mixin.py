"""What an order and an invoice share. A model that takes this mixin has `transaction_ids` and `state`."""

from odoo import fields, models

from ..api import Json


class DocumentMixin(models.AbstractModel):
    _name = "payment_satim.document.mixin"
    _description = "Card Payments"

    satim_summary = fields.Html(
        "Card Payments",
        compute="_compute_satim_summary",
        sanitize=False,
        groups="base.group_user",
    )

    def _compute_satim_summary(self) -> None:
        for document in self:
            document.satim_summary = (
                document._origin.sudo().transaction_ids._satim_render_summary()
            )

    def write(self, vals: Json) -> bool:
        if "state" in vals:
            self.sudo().transaction_ids._satim_sync_after_commit()
        return bool(super().write(vals))
