"""Each public function of these modules adds one pattern, or a near twin of it, to a kernel."""

import inspect
from collections.abc import Callable

from builder import Builder

from features import barriers, copies, data, indices, loops, warps, widths

FEATURES: dict[str, Callable[[Builder], None]] = {
    name: function
    for module in (barriers, copies, data, indices, loops, warps, widths)
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__ and not name.startswith("_")
}
