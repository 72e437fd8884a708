# Odoo needs a mixin before the models that take it.
from . import document_mixin  # isort: skip
from . import (
    account_move,
    account_payment,
    payment_provider,
    provider_connection,
    sale_order,
    sale_order_line,
    transaction_books,
    transaction_checkout,
    transaction_operations,
    transaction_outcomes,
    transaction_staff,
    transaction_sync,
)

__all__ = [
    "account_move",
    "account_payment",
    "document_mixin",
    "payment_provider",
    "provider_connection",
    "sale_order",
    "sale_order_line",
    "transaction_books",
    "transaction_checkout",
    "transaction_operations",
    "transaction_outcomes",
    "transaction_staff",
    "transaction_sync",
]
