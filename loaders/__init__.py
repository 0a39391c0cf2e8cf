"""Making knowledge: rule bases learned from corpora or read from files."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from loaders.formats import read_rules as read_rules
    from loaders.learning import learn as learn
    from loaders.teasing.acquisition import tease as tease
    from loaders.verification import verify_base as verify_base

# Each name is imported on first use: learning needs numba, which reading a file does not.
_MODULES = {
    "learn": "learning",
    "read_rules": "formats",
    "tease": "teasing.acquisition",
    "verify_base": "verification",
}
__all__ = list(_MODULES)


def __dir__() -> list[str]:
    return list({*globals(), *__all__})


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'loaders' has no attribute {name!r}")
    return getattr(import_module(f"loaders.{_MODULES[name]}"), name)
