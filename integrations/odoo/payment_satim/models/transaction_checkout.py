"""Making the payment that a customer is sent to."""

import re
import secrets
from urllib.parse import urlencode

from odoo import api, models
from odoo.exceptions import UserError
from odoo.http import request

from .. import const
from ..api import ApiError, Json, Refused, amount_text

MAX_ITEMS = 200
MAX_NAME_LENGTH = 200
MAX_PREFIX_LENGTH = 100


def one_line(text: str) -> str:
    return " ".join(text.split())[:MAX_NAME_LENGTH]


def drop_refused_field(body: Json, field: str) -> bool:
    """A payment can do without these, so a mistyped phone number must not stop a sale."""
    name, detail = re.split(r"[.\[]", f"{field}.")[:2]
    if name == "customer" and detail in body.get("customer", {}):
        del body["customer"][detail]
        return True
    is_optional = name in ("customer", "items", "description", "return_url")
    return is_optional and body.pop(name, None) is not None


class PaymentTransaction(models.Model):
    _inherit = "payment.transaction"

    @api.model
    def _get_specific_create_values(self, provider_code: str, values: Json) -> Json:
        specific: Json = super()._get_specific_create_values(provider_code, values)
        if provider_code != "satim" or values.get("source_transaction_id"):
            return specific
        provider = self.env["payment.provider"].sudo().browse(values["provider_id"])
        asked = float(values["amount"])
        amount = provider._satim_chargeable(asked)
        return {
            **specific,
            # Two shops on one merchant can have orders of the same name.
            "reference": f"{values['reference'][:MAX_PREFIX_LENGTH]}-{secrets.token_hex(5)}",
            "amount": amount,
            "satim_rounding": asked - amount,
        }

    def _get_specific_rendering_values(self, processing_values: Json) -> Json:
        if self.provider_code != "satim":
            return dict(super()._get_specific_rendering_values(processing_values))
        if obstacle := self.provider_id._satim_obstacle(self.amount, self.currency_id):
            raise UserError(obstacle)
        self.satim_documents_total = self._satim_current_total()
        try:
            self._satim_end_earlier_payments()
            if not self._satim_fits_documents():
                raise UserError(
                    self.env._("The amount to pay has changed. Please reload the page.")
                )
            with self._satim_locked():
                payment = self.with_context(
                    lang=self._satim_customer_lang()
                )._satim_create_payment()
                self._satim_remember(payment)
        except ApiError as error:
            self._satim_tell_staff(
                self.env._("satim did not create the payment: %s", str(error))
            )
            self.env.cr.commit()
            raise UserError(
                self.env._(
                    "Payment by card is not available right now. Please try again in a few minutes."
                )
            ) from None
        return {"checkout_url": payment["checkout_url"]}

    def _satim_end_earlier_payments(self) -> None:
        """An order or an invoice has one payable page at a time."""
        others = self._satim_documents().transaction_ids
        for earlier in others._satim_unfinished() | others._satim_unbooked():
            if earlier.id >= self.id or earlier.state == "authorized":
                continue
            payment = earlier._satim_sync(cancel=True)
            is_unclear = payment and (payment["review"] or payment["status"] == "open")
            if is_unclear or earlier._satim_unbooked():
                raise UserError(
                    self.env._(
                        "An earlier payment is being checked. Please contact us before you pay again."
                    )
                )

    def _satim_create_payment(self) -> Json:
        language = self.env.lang[:2]
        query = urlencode({"reference": self.reference})
        names = ", ".join(self._satim_documents().mapped("display_name"))
        customer = {
            "name": self.partner_name,
            "email": self.partner_email,
            "phone": self.partner_phone,
        }
        body: Json = {
            "reference": self.reference,
            "amount": amount_text(self.amount),
            "currency": self.currency_id.name,
            "capture": "manual" if self.provider_id.capture_manually else "automatic",
            "language": language if language in const.LANGUAGES else const.LANGUAGES[0],
            "description": one_line(names or self.reference),
            "return_url": f"{self.provider_id.get_base_url().rstrip('/')}{const.RETURN_ROUTE}?{query}",
            "customer": {key: one_line(it) for key, it in customer.items() if it},
            "items": self._satim_items(names or self.reference),
        }
        while True:
            try:
                payment: Json = self.provider_id._satim_client().post("payments", body)
                return payment
            except Refused as refusal:
                if not drop_refused_field(body, refusal.field):
                    raise

    def _satim_customer_lang(self) -> str:
        on_screen = request and request.cookies.get("frontend_lang")
        is_installed = on_screen in dict(self.env["res.lang"].get_installed())
        return str(on_screen if is_installed else self.partner_lang or "en_US")

    def _satim_items(self, title: str) -> list[Json]:
        """The lines with their taxes. A payment of a part of the total has one line."""
        asked = self.amount + self.satim_rounding
        lines = self._satim_priced_lines()
        is_whole = (
            self.currency_id.compare_amounts(asked, self.satim_documents_total) == 0
        )
        if not is_whole or not 0 < len(lines) < MAX_ITEMS:
            lines = [(title, 1, asked)]

        items, rest = [], round(self.amount * 100)
        for name, quantity, total in lines:
            centimes = round(total * 100)
            rest -= centimes
            if quantity < 1 or quantity % 1 or centimes % quantity:
                name, quantity = f"{quantity:g} × {name}", 1
            items.append(
                {
                    "name": one_line(name),
                    "quantity": int(quantity),
                    "unit_amount": amount_text(centimes / quantity / 100),
                }
            )
        if rest:
            items.append(
                {"name": self.env._("Rounding"), "unit_amount": amount_text(rest / 100)}
            )
        return items

    def _satim_priced_lines(self) -> list[tuple[str, float, float]]:
        if self.sale_order_ids:
            lines, quantity = self.sale_order_ids.order_line, "product_uom_qty"
        else:
            lines, quantity = self.invoice_ids.invoice_line_ids, "quantity"
        return [
            (
                (line.name or line.display_name).strip().split("\n")[0],
                line[quantity],
                line.price_total,
            )
            for line in lines
            if line.price_total
        ]
