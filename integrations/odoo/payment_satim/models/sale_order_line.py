from odoo import api, models

from ..api import Json

PRICE_FIELDS = {"product_id", "product_uom_qty", "price_unit", "discount", "tax_ids"}


class SaleOrderLine(models.Model):
    """A basket changes line by line, and its old payment must end at once."""

    _inherit = "sale.order.line"

    @api.model_create_multi
    def create(self, vals_list: list[Json]) -> models.Model:
        lines = super().create(vals_list)
        lines.sudo().order_id.transaction_ids._satim_sync_after_commit()
        return lines

    def write(self, vals: Json) -> bool:
        if PRICE_FIELDS & vals.keys():
            self.sudo().order_id.transaction_ids._satim_sync_after_commit()
        return bool(super().write(vals))

    def unlink(self) -> bool:
        self.sudo().order_id.transaction_ids._satim_sync_after_commit()
        return bool(super().unlink())
