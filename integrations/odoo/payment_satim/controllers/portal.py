from odoo import models
from odoo.addons.payment import utils as payment_utils
from odoo.addons.payment.controllers import portal


class PaymentPortal(portal.PaymentPortal):
    @staticmethod
    def _update_landing_route(tx_sudo: models.Model, access_token: str) -> None:
        # A payment link's token signs the amount, and the confirmation page checks it against the rounded one.
        if tx_sudo.satim_rounding:
            access_token = payment_utils.generate_access_token(
                tx_sudo.partner_id.id, tx_sudo.amount, tx_sudo.currency_id.id
            )
        portal.PaymentPortal._update_landing_route(tx_sudo, access_token)
