"""What the provider supports, and when it is offered."""

import math
from typing import Any

from odoo import api, fields, models
from odoo.addons.payment import utils as payment_utils

from .. import const


class PaymentProvider(models.Model):
    _inherit = "payment.provider"

    code = fields.Selection(
        selection_add=[("satim", "satim")], ondelete={"satim": "set default"}
    )

    def _compute_feature_support_fields(self) -> None:
        super()._compute_feature_support_fields()
        self.filtered(lambda provider: provider.code == "satim").update(
            {"support_manual_capture": "full_only", "support_refund": "partial"}
        )

    def _get_supported_currencies(self) -> models.Model:
        currencies = super()._get_supported_currencies()
        if self.code != "satim":
            return currencies
        return currencies.filtered(lambda currency: currency.name == const.CURRENCY)

    def _get_default_payment_method_codes(self) -> set[str]:
        if self.code != "satim":
            return set(super()._get_default_payment_method_codes())
        return {const.PAYMENT_METHOD_CODE}

    @api.model
    def _get_compatible_providers(
        self,
        company_id: int,
        partner_id: int,
        amount: float,
        currency_id: int | None = None,
        *args: Any,
        **kwargs: Any,
    ) -> models.Model:
        providers = super()._get_compatible_providers(
            company_id, partner_id, amount, currency_id, *args, **kwargs
        )
        currency = self.env["res.currency"].browse(currency_id).exists()
        for provider in providers.filtered(lambda it: it.code == "satim"):
            if reason := provider._satim_obstacle(amount, currency):
                providers -= provider
                payment_utils.add_to_report(
                    kwargs.get("report"), provider, available=False, reason=reason
                )
        return providers

    def _satim_obstacle(self, amount: float, currency: models.Model) -> str:
        """Why this amount cannot be paid here, or nothing."""
        reason = ""
        if self.satim_is_suspended or self.satim_is_copy:
            reason = self.env._("This shop cannot take card payments at the moment.")
        elif currency.name != const.CURRENCY or amount < const.MINIMUM_AMOUNT:
            reason = self.env._(
                "A payment by CIB or Edahabia card must be in dinars, and of at least %s DA.",
                const.MINIMUM_AMOUNT,
            )
        return reason

    def _satim_chargeable(self, amount: float) -> float:
        """Rounds down, so that a customer never pays more than the price."""
        amount = round(amount, 2)
        return amount if self.satim_allows_centimes else float(math.floor(amount))
