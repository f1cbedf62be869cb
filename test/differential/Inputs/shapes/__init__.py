"""The loop shapes that packed.py draws from. Every module of this package is one, and defines:

TYPES           the element types that it can work on, from kernel.TYPES
body(kernel)    the text of a random kernel's body, given a kernel.Kernel
"""

import importlib
import pkgutil

SHAPES = {
    name: importlib.import_module(f"{__name__}.{name}")
    for name in sorted(module.name for module in pkgutil.iter_modules(__path__))
}
