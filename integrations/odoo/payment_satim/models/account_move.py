from typing import Any

from odoo import models

from ..api import Json


class AccountMove(models.Model):
    _name = "account.move"
    _inherit = ("account.move", "payment_satim.document.mixin")

    def _get_invoice_next_payment_values(self, *args: Any, **kwargs: Any) -> Json:
        values: Json = super()._get_invoice_next_payment_values(*args, **kwargs)
        if amount := self.env.context.get("satim_discounted_amount"):
            values["amount_due"] = amount
        return values
