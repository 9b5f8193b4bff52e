"""One module for each method. It defines METHOD, and is named after it: `tr_def` is `tr-def`."""

import pkgutil
from importlib import import_module

from picsense.errors import unknown
from picsense.protocol import Method, Prepare


def names() -> list[str]:
    modules = (module.name for module in pkgutil.iter_modules(__path__))
    return [name.replace("_", "-") for name in modules if name[0] != "_"]


def find(method: str | Prepare | Method) -> Method:
    if isinstance(method, Method):
        return method
    if callable(method):
        return Method(getattr(method, "__name__", "custom"), method)
    if method not in names():
        raise unknown("method", method, names())
    found: Method = import_module(f"{__name__}.{method.replace('-', '_')}").METHOD
    return found
