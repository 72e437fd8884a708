"""Keeping orders, invoices and the accounts in agreement with what was charged."""

import logging
from collections.abc import Callable
from typing import Any

from odoo import Command, fields, models
from psycopg2 import OperationalError

from ..api import Json

_logger = logging.getLogger(__name__)


class PaymentTransaction(models.Model):
    _inherit = "payment.transaction"

    satim_rounding = fields.Monetary("Centimes Not Charged", readonly=True, copy=False)
    satim_documents_total = fields.Monetary(
        "Total at Checkout", readonly=True, copy=False
    )

    def _satim_documents(self) -> models.Model:
        """What the customer set out to pay. An order's transaction is later linked to its invoices too."""
        return self.sale_order_ids or self.invoice_ids

    def _satim_current_total(self) -> float:
        return float(sum(self._satim_documents().mapped("amount_total")))

    def _satim_due(self) -> float:
        if self.sale_order_ids:
            paid = sum(order._satim_paid() for order in self.sale_order_ids)
            return self._satim_current_total() - float(paid)
        # An invoice's balance does not count the money that is held for it.
        holds = (self.invoice_ids.transaction_ids - self).filtered(
            lambda tx: tx.state == "authorized"
        )
        residual = sum(self.invoice_ids.mapped("amount_residual"))
        return float(residual - sum(holds.mapped("amount")))

    def _satim_unbooked(self) -> models.Model:
        """The customer has paid these, although the order or the invoice may still ask for the money."""
        return self.filtered(
            lambda tx: (
                tx.satim_problem in ("amount_differs", "order_changed", "not_booked")
            )
        )

    def _satim_fits_documents(self) -> bool:
        documents = self._satim_documents()
        if not documents:
            # If there was a total, its order has been deleted.
            return not self.satim_documents_total
        if "cancel" in documents.mapped("state"):
            return False
        # A hold has confirmed its order, and the staff decide whether to capture it after a change.
        if self.state == "authorized":
            return True
        compare = self.currency_id.compare_amounts
        is_unchanged = (
            compare(self._satim_current_total(), self.satim_documents_total) == 0
        )
        return bool(is_unchanged and compare(self.amount, self._satim_due()) <= 0)

    def _satim_leaves_only_centimes(self, due: float) -> bool:
        """Centimes are given up only by the last payment. After any other, they stay due."""
        asked = self.amount + self.satim_rounding
        return bool(
            self.satim_rounding and self.currency_id.compare_amounts(asked, due) == 0
        )

    def _satim_round_orders(self) -> None:
        """Called only once the money is there, so that an unpaid basket stays as it was."""
        if self.state == "authorized" or not self.sale_order_ids:
            return
        if not self._satim_leaves_only_centimes(self._satim_due()):
            return
        order = self.sale_order_ids[0]
        self.env["sale.order.line"].create(
            {
                "order_id": order.id,
                "sequence": max(order.order_line.mapped("sequence"), default=0) + 1,
                "product_id": self.env.ref("payment_satim.product_rounding").id,
                "price_unit": -self.satim_rounding,
                "discount": 0,
                "tax_ids": [Command.clear()],
            }
        )
        self.satim_documents_total = self._satim_current_total()

    def _create_payment(self, **extra_create_values: Any) -> models.Model:
        """A posted invoice cannot change, so its last centimes are written off with the payment."""
        if not self.satim_rounding or self.sale_order_ids or not self.invoice_ids:
            return super()._create_payment(**extra_create_values)
        tx, due = self, self._satim_due()
        terms = self.invoice_ids[0]._get_invoice_next_payment_values()
        if terms.get("installment_state") == "epd" and self._satim_leaves_only_centimes(
            terms["amount_due"]
        ):
            # Odoo grants a discount for early payment only to the exact amount.
            tx, due = (
                self.with_context(satim_discounted_amount=self.amount),
                terms["amount_due"],
            )
        company = self.company_id
        account = (
            company.default_cash_difference_expense_account_id
            or company.expense_currency_exchange_account_id
        )
        if account and self._satim_leaves_only_centimes(due):
            write_off = {
                "name": self.env._("Rounding"),
                "account_id": account.id,
                "partner_id": self.partner_id.commercial_partner_id.id,
                "currency_id": self.currency_id.id,
                "amount_currency": self.satim_rounding,
                "balance": self.currency_id._convert(
                    self.satim_rounding, company.currency_id, company
                ),
            }
            extra_create_values["write_off_line_vals"] = [write_off]
        return super(PaymentTransaction, tx)._create_payment(**extra_create_values)

    def _satim_post_process(self) -> None:
        # Odoo does not recompute this when a transaction's state changes.
        self.sale_order_ids.invalidate_recordset(["amount_paid"])
        for tx in self.sorted("id"):
            if tx.state != "draft" and not tx.is_post_processed:
                tx._post_process()

    def _satim_book(self, payment: Json) -> None:
        # Odoo makes no entry for a transaction that already has a refund, so the payment comes first.
        self._satim_post_process()
        self._satim_book_other_refunds(payment)
        self.child_transaction_ids._satim_post_process()

    def _satim_try_booking(self, step: Callable[[], None]) -> bool:
        """If Odoo refuses, only this step is undone, so that the staff can be told."""
        try:
            with self.env.cr.savepoint():
                step()
        except OperationalError:
            raise
        except Exception:
            _logger.exception("Transaction %s was not booked", self.reference)
            return False
        return True
