"""Reading a payment from satim and applying it. The webhook, the return and the scheduled action all come here."""

import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta

from odoo import SUPERUSER_ID, api, fields, models

from .. import const
from ..api import ApiError, Json, Refused

# The first half of this module's advisory locks in PostgreSQL: "satm" in ASCII.
LOCK_CLASS = 0x7361746D
# satim itself watches a payment at the gateway for this long.
WATCHED_FOR = timedelta(days=31)

_logger = logging.getLogger(__name__)


def has_reversal(payment: Json) -> bool:
    return any(it["kind"] == "reverse" for it in payment["operations"])


class PaymentTransaction(models.Model):
    _inherit = "payment.transaction"

    satim_next_check = fields.Datetime(
        "Next Check", readonly=True, copy=False, index="btree_not_null"
    )

    @contextmanager
    def _satim_locked(self) -> Iterator[None]:
        """Commits what came before, and runs the block alone and on fresh data.

        A database transaction of Odoo's sees nothing that others commit after it began. So the lock
        has a connection of its own, and the block's transaction begins once the lock is held.
        """
        self.env.cr.commit()
        with self.env.registry.cursor() as guard:
            guard.execute("SET LOCAL lock_timeout = '90s'")
            guard.execute("SELECT pg_advisory_xact_lock(%s, %s)", [LOCK_CLASS, self.id])
            self.env.cr.commit()
            self.env.invalidate_all()
            try:
                yield
                self.env.cr.commit()
            except Exception:
                self.env.cr.rollback()
                raise

    def _satim_sync(
        self, cancel: bool = False, new_keys: Collection[str] = ()
    ) -> Json | None:
        """Gives the payment, if satim has one. With `cancel`, an open payment is cancelled first."""
        tx = self.with_user(SUPERUSER_ID).with_company(self.sudo().company_id)
        tx = tx.with_context(satim_is_syncing=True)
        with tx._satim_locked():
            tx._satim_send_operations(new_keys)
            payment: Json | None = tx._satim_read()
            if payment and (
                (cancel and payment["status"] == "open")
                or tx._satim_is_unwanted(payment)
            ):
                tx._satim_cancel(payment["id"])
                payment = tx._satim_read()
            if payment:
                tx._process("satim", payment)
            else:
                tx.satim_next_check = False
        return payment

    def _satim_read(self) -> Json | None:
        """Asks by reference, because a payment that is renewed in satim's console gets a new id."""
        found: list[Json] = self.provider_id._satim_client().get(
            "payments", reference=self.reference
        )["data"]
        current = [it for it in found if it["status"] not in const.ENDED_STATUSES]
        in_review = [it for it in found if it["review"]]
        return next(iter(current + in_review + found), None)

    def _satim_is_unwanted(self, payment: Json) -> bool:
        if payment["status"] == "open":
            return not self._satim_fits_documents()
        # After a reversal that failed, a person decides.
        return (
            payment["status"] == "authorized"
            and not has_reversal(payment)
            and not self._satim_fits_documents()
        )

    def _satim_cancel(self, payment_id: str) -> bool:
        """Whether satim accepted the request."""
        try:
            self.provider_id._satim_client().post(f"payments/{payment_id}/cancel", {})
        except Refused as refusal:
            # With 409 the payment has moved on, and the next reading says where to.
            if refusal.status != 409:
                raise
            return False
        return True

    def _extract_amount_data(self, payment_data: Json) -> Json | None:
        # Odoo's check comes too early, and tells only the customer. _satim_accept makes it instead.
        if self.provider_code == "satim":
            return None
        amount_data: Json | None = super()._extract_amount_data(payment_data)
        return amount_data

    def _apply_updates(self, payment_data: Json) -> None:
        if self.provider_code != "satim":
            super()._apply_updates(payment_data)
            return
        status, problem = payment_data["status"], ""
        if status in const.ENDED_STATUSES or (
            status == "refunded" and self.state != "done"
        ):
            is_undone = self.state == "done" or (
                self.state == "cancel" and self.payment_id
            )
            problem = "reversed" if is_undone else ""
            if self.state != "cancel":
                self._set_canceled(extra_allowed_states=("done", "error"))
        elif status == "authorized" or status in const.PAID_STATUSES:
            problem = self._satim_accept(payment_data)
        self._satim_follow_operations(payment_data)
        if self._satim_try_booking(lambda: self._satim_book(payment_data)):
            problem = self._satim_failed_operation(payment_data) or problem
        else:
            problem = "not_booked"
        self._satim_report("review" if payment_data["review"] else problem)
        self._satim_remember(payment_data)

    def _satim_accept(self, payment: Json) -> str:
        """Counts the money if it fits. Otherwise it gives the problem."""
        is_held = payment["status"] == "authorized"
        if self.state == "done":
            return ""
        amount = float(payment["amount" if is_held else "amount_captured"])
        is_other_currency = payment["currency"] != self.currency_id.name
        if is_other_currency or self.currency_id.compare_amounts(amount, self.amount):
            problem = "amount_differs"
        elif not self._satim_fits_documents():
            problem = "order_changed"
        elif not self._satim_try_booking(self._satim_round_orders):
            return "not_booked"
        else:
            if not is_held:
                self._set_done(extra_allowed_states=("cancel",))
            elif self.state != "authorized":
                self._set_authorized(extra_allowed_states=("cancel", "error"))
            return ""
        if self.state in ("draft", "cancel") or (
            self.state == "authorized" and not is_held
        ):
            message = self.with_context(lang=self.partner_lang).env._(
                "The payment does not match what is due. Please contact us before you pay again."
            )
            self._set_error(message, extra_allowed_states=("cancel",))
        return problem

    def _satim_plan_next_check(self, payment: Json) -> None:
        now = fields.Datetime.now()
        if (
            payment["status"] in ("open", "authorized")
            or payment["review"]
            or self._satim_unsettled()
            or self.satim_problem == "not_booked"
        ):
            self.satim_next_check = now
        elif now - self.last_state_change < WATCHED_FOR:
            self.satim_next_check = now + timedelta(days=1)
        else:
            self.satim_next_check = False

    def _satim_unfinished(self) -> models.Model:
        return self.filtered(
            lambda tx: (
                tx.provider_code == "satim"
                and tx.provider_reference
                and (
                    tx.state in ("draft", "authorized") or tx.satim_problem == "review"
                )
            )
        )

    def _satim_sync_after_commit(self) -> None:
        """Ends the payments that a change has made wrong. The change itself never fails because of satim."""
        ids, postcommit = self._satim_unfinished().ids, self.env.cr.postcommit
        # A change that a reading makes must not wait for that reading's own lock.
        if not ids or self.env.context.get("satim_is_syncing"):
            return
        queued = postcommit.data.setdefault("payment_satim.changed", set())

        def sync() -> None:
            with self.env.registry.cursor() as cr:
                for tx in (
                    api.Environment(cr, SUPERUSER_ID, {})[self._name]
                    .browse(queued)
                    .exists()
                ):
                    if not tx._satim_fits_documents():
                        tx._satim_try_sync()

        if not queued:
            postcommit.add(sync)
        queued.update(ids)

    def _satim_try_sync(self, new_keys: Collection[str] = ()) -> Json | None:
        """After a failure, the scheduled action tries again."""
        try:
            return self._satim_sync(new_keys=new_keys)
        except ApiError as error:
            _logger.warning(
                "Transaction %s was not read from satim: %s", self.reference, error
            )
        except Exception:
            _logger.exception("Transaction %s was not updated", self.reference)
        return None

    @api.model
    def _cron_satim_catch_up(self) -> None:
        cron = self.env["ir.cron"]
        providers = self.env["payment.provider"].search(
            [("code", "=", "satim"), ("satim_api_key", "!=", False)]
        )
        for provider in providers:
            try:
                provider._satim_refresh_account()
            except ApiError as error:
                _logger.warning(
                    "Provider %s cannot reach satim: %s", provider.id, error
                )
                providers -= provider
        due = self.search(
            [
                ("provider_id", "in", providers.ids),
                ("satim_next_check", "<=", fields.Datetime.now()),
            ],
            order="satim_next_check, id",
        )
        cron._commit_progress(remaining=len(due))
        for tx in due:
            tx._satim_try_sync()
            if not cron._commit_progress(1):
                break
