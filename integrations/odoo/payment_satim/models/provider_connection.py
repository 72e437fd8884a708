"""Connecting a provider to a satim service."""

import ipaddress
import re
from urllib.parse import urlsplit

from odoo import api, fields, models
from odoo.exceptions import UserError, ValidationError

from .. import const
from ..api import ApiError, Client, Json, NoAnswer, Refused

STATE_OF_ENVIRONMENT = {"test": "test", "live": "enabled"}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class PaymentProvider(models.Model):
    _inherit = "payment.provider"

    satim_url = fields.Char("Address", copy=False)
    # The form writes the key here and never gets it back. Only the server reads the secrets.
    satim_pasted_key = fields.Char("API Key", store=False, copy=False)
    satim_api_key = fields.Char("Stored API Key", copy=False, groups=fields.NO_ACCESS)
    satim_webhook_secret = fields.Char(
        "Webhook Secret", copy=False, groups=fields.NO_ACCESS
    )
    satim_webhook = fields.Char("Webhook", readonly=True, copy=False)
    satim_webhook_error = fields.Char("Webhook Error", readonly=True, copy=False)
    satim_merchant = fields.Char("Merchant", readonly=True, copy=False)
    satim_environment = fields.Selection(
        [("test", "Test: no real money moves"), ("live", "Live: cards are charged")],
        "Environment",
        readonly=True,
        copy=False,
    )
    satim_allows_centimes = fields.Boolean("Takes Centimes", readonly=True, copy=False)
    satim_is_suspended = fields.Boolean("Suspended", readonly=True, copy=False)
    satim_database = fields.Char("Connected Database", readonly=True, copy=False)
    satim_is_copy = fields.Boolean("Is a Copy", compute="_compute_satim_is_copy")

    @api.depends("satim_database")
    def _compute_satim_is_copy(self) -> None:
        here = self._satim_this_database()
        for provider in self:
            provider.satim_is_copy = provider.satim_database not in (False, here)

    def _satim_this_database(self) -> str:
        """Odoo gives its own copies a new id. A copy made with PostgreSQL's tools may only have a new name."""
        uuid = self.env["ir.config_parameter"].sudo().get_param("database.uuid")
        return f"{self.env.cr.dbname} {uuid}"

    def _satim_usable_key(self) -> str:
        """A copy of the database must not cancel or refund the real shop's payments."""
        provider = self.sudo()
        return "" if provider.satim_is_copy else provider.satim_api_key or ""

    @api.constrains("state", "satim_environment")
    def _check_satim_state(self) -> None:
        for provider in self.filtered(lambda it: it.code == "satim"):
            fitting = STATE_OF_ENVIRONMENT.get(provider.satim_environment)
            if provider.state not in ("disabled", fitting):
                raise ValidationError(
                    self.env._(
                        "Connect to satim first. A test service needs the state Test Mode,"
                        " and a live service needs the state Enabled."
                    )
                )

    def write(self, vals: Json) -> bool:
        """Stores an address and a key only once they have worked together."""
        if not vals.get("satim_pasted_key") and "satim_url" not in vals:
            return bool(super().write(vals))
        self.ensure_one()
        self.check_access("write")
        vals = dict(vals)
        url = self._satim_clean_url(vals.get("satim_url", self.satim_url) or "")
        key = (vals.pop("satim_pasted_key", "") or "").strip()
        # The stored key is never sent to another address.
        if not key and url == self.satim_url:
            key = self._satim_usable_key()
        account = self._satim_read_account(url, key)
        if vals.get("state") != "disabled":
            vals["state"] = STATE_OF_ENVIRONMENT[account["satim_environment"]]
        vals.update(account, satim_url=url, satim_database=self._satim_this_database())
        super().write(vals)
        self.sudo().satim_api_key = key
        self.sudo()._satim_register_webhook()
        return True

    def action_satim_connect(self) -> None:
        self.write({"satim_url": self.satim_url})

    def _satim_client(self) -> Client:
        key = self._satim_usable_key()
        if not key:
            raise NoAnswer(self.env._("no API key"))
        return Client(self.sudo().satim_url, key)

    def _satim_clean_url(self, pasted: str) -> str:
        url = pasted.strip().rstrip("/").removesuffix("/v1")
        if "://" not in url:
            url = f"https://{url}"
        if not re.fullmatch(
            r"(?i)https?://([\w.-]+|\[[0-9a-f:]+\])(:\d+)?(/[\w./-]*)?", url
        ):
            raise UserError(
                self.env._(
                    "Enter the address of your satim service, such as https://pay.example.dz."
                )
            )
        parts = urlsplit(url)
        if parts.scheme == "http" and not is_loopback(parts.hostname or ""):
            raise UserError(
                self.env._(
                    "The address must begin with https://, unless satim runs on the same machine."
                )
            )
        return url

    def _satim_read_account(self, url: str, key: str) -> Json:
        if not re.fullmatch(r"[!-~]+", key):
            raise UserError(
                self.env._("Paste the API key, exactly as satim showed it.")
            )
        try:
            account = Client(url, key).get("account")
        except ApiError as error:
            if isinstance(error, Refused) and error.status == 401:
                raise UserError(
                    self.env._(
                        "satim does not accept this API key. It may be mistyped, revoked or expired."
                    )
                ) from None
            account, cause = {}, str(error)
        else:
            cause = self.env._("unexpected reply")
        if account.get("environment") not in STATE_OF_ENVIRONMENT:
            raise UserError(
                self.env._(
                    "No satim service answers at %(url)s (%(cause)s).",
                    url=url,
                    cause=cause,
                )
            )
        if missing := [it for it in const.SCOPES if it not in account["scopes"]]:
            raise UserError(
                self.env._("The API key lacks these scopes: %s.", ", ".join(missing))
            )
        return {
            "satim_merchant": account["merchant"],
            "satim_environment": account["environment"],
            "satim_allows_centimes": account["allow_centimes"],
            "satim_is_suspended": account["suspended"],
        }

    def _satim_refresh_account(self) -> None:
        """Follows a merchant that is suspended, or whose terminal starts to take centimes."""
        account = self._satim_client().get("account")
        values = {
            "satim_allows_centimes": account["allow_centimes"],
            "satim_is_suspended": account["suspended"],
        }
        if any(self[name] != value for name, value in values.items()):
            self.write(values)

    def _satim_register_webhook(self) -> None:
        """A failure is only shown, because the scheduled action does the same work later."""
        url = f"{self.get_base_url().rstrip('/')}{const.WEBHOOK_ROUTE}/{self.id}"
        client = self._satim_client()
        self.satim_webhook_error = False
        try:
            ours = [
                it["id"] for it in client.get("webhooks")["data"] if it["url"] == url
            ]
            if ours == [self.satim_webhook] and self.satim_webhook_secret:
                return
            for webhook_id in ours:
                client.delete(f"webhooks/{webhook_id}")
            webhook = client.post("webhooks", {"url": url, "events": ["payment.*"]})
        except ApiError as error:
            self.write({"satim_webhook": False, "satim_webhook_error": str(error)})
        else:
            self.write(
                {
                    "satim_webhook": webhook["id"],
                    "satim_webhook_secret": webhook["secret"],
                }
            )
