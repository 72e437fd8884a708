from odoo.addons.payment import reset_payment_provider, setup_provider
from odoo.api import Environment

from . import controllers, models, wizards

__all__ = ["controllers", "models", "wizards"]


def post_init_hook(env: Environment) -> None:
    setup_provider(env, "satim")


def uninstall_hook(env: Environment) -> None:
    reset_payment_provider(env, "satim")
