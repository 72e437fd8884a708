from . import (
    account_move,
    payment_provider,
    provider_connection,
    sale_order,
    sale_order_line,
    transaction_books,
    transaction_checkout,
    transaction_operations,
    transaction_staff,
    transaction_sync,
)

__all__ = [
    "account_move",
    "payment_provider",
    "provider_connection",
    "sale_order",
    "sale_order_line",
    "transaction_books",
    "transaction_checkout",
    "transaction_operations",
    "transaction_staff",
    "transaction_sync",
]
