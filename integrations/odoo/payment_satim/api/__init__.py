"""satim's API and webhooks. Nothing here depends on Odoo."""

from .client import ApiError, Client, Json, NoAnswer, Refused, amount_text
from .signature import is_signed

__all__ = [
    "ApiError",
    "Client",
    "Json",
    "NoAnswer",
    "Refused",
    "amount_text",
    "is_signed",
]
