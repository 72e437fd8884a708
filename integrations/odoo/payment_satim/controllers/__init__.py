from . import main, portal

__all__ = ["main", "portal"]
