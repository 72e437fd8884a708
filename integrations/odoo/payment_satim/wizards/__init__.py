from . import payment_refund_wizard

__all__ = ["payment_refund_wizard"]
