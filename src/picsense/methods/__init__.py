"""One module for each method. It defines METHOD, and is named after it: `tr_def` is `tr-def`."""

import pkgutil
from importlib import import_module

from picsense.errors import InputError, unknown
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


def imported(name: str) -> Method:
    """A user's function or Method, from `package.module:name`. Importing runs that module."""
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"Cannot load the method {name}: {error}. Install its module, or put the module's "
            f"folder on PYTHONPATH. The built-in methods are {', '.join(names())}."
        ) from error
    if not (isinstance(found, Method) or callable(found)):
        raise InputError(f"{name} is not a method. Name a function or a picsense.Method.")
    return find(found)
