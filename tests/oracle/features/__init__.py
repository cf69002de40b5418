"""Each public function of these modules adds one pattern, or a near twin of it, to a kernel."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable

from builder import Builder

FEATURES: dict[str, Callable[[Builder], None]] = {
    name: function
    for found in pkgutil.iter_modules(__path__, f"{__name__}.")
    for name, function in inspect.getmembers(
        importlib.import_module(found.name), inspect.isfunction
    )
    if function.__module__ == found.name and not name.startswith("_")
}
