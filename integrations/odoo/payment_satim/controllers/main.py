"""The customer's return and satim's webhook. Each only says which payment to read."""

import json

from odoo import http, models
from odoo.addons.payment.controllers.post_processing import PaymentPostProcessing
from odoo.http import Response, request

from .. import const
from ..api import ApiError, is_signed

SHOP_LANDING_ROUTE = "/shop/payment/validate"


def find_transaction(reference: str) -> models.Model:
    return (
        request.env["payment.transaction"]
        .sudo()
        .search(
            [
                ("reference", "=", reference.replace("\0", "")),
                ("provider_code", "=", "satim"),
                ("source_transaction_id", "=", False),
            ]
        )
    )


class SatimController(http.Controller):
    @http.route(
        const.RETURN_ROUTE,
        type="http",
        auth="public",
        methods=["GET"],
        website=True,
        sitemap=False,
    )
    def satim_return(self, reference: str = "", **_query: str) -> Response:
        tx = find_transaction(reference)
        if not tx:
            raise request.not_found()
        payment = tx._satim_try_sync()
        request.env.invalidate_all()

        is_paid = tx.state in ("authorized", "done")
        is_unpaid = (
            payment
            and not tx.satim_problem
            and payment["unpayable_reason"] != "in_review"
        )
        if not is_paid and not is_unpaid:
            return request.render("payment_satim.being_checked")
        # The landing route can hold an access token, which only the payer's own browser may get.
        if request.session.get(PaymentPostProcessing.MONITORED_TX_ID_KEY) != tx.id:
            return request.redirect("/")
        if is_paid:
            return request.redirect("/payment/status")
        # The web shop's landing route empties the basket.
        is_basket = tx.landing_route == SHOP_LANDING_ROUTE
        return request.redirect(
            "/shop/payment" if is_basket else tx.landing_route or "/"
        )

    @http.route(
        f"{const.WEBHOOK_ROUTE}/<int:provider_id>",
        type="http",
        auth="public",
        methods=["POST"],
        csrf=False,
        save_session=False,
    )
    def satim_webhook(self, provider_id: int, **_query: str) -> Response:
        provider = request.env["payment.provider"].sudo().browse(provider_id).exists()
        secret, body = provider.satim_webhook_secret, request.httprequest.get_data()
        if not secret or not is_signed(secret, request.httprequest.headers, body):
            return Response("The signature does not fit.", status=400)

        tx = find_transaction(json.loads(body)["data"].get("reference", ""))
        # The merchant's other shops have their events sent here too.
        if tx.provider_id == provider:
            try:
                tx._satim_sync()
            except ApiError:
                return Response("The payment could not be read from satim.", status=503)
        return Response(status=204)
