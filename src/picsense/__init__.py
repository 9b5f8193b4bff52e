"""Find the picture that shows what a word means in its context.

>>> import picsense
>>> picsense.rank("bat", "baseball bat", ["a.jpg", "b.jpg"]).best.path  # doctest: +SKIP
"""

import lazy_loader

__version__ = "0.3.0"

# The names are in __init__.pyi, and load on first use: `picsense --help` need not wait for NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
