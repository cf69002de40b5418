"""Each public function of these modules adds one pattern, or a near twin of it, to a kernel."""

import inspect
from collections.abc import Callable

from builder import Builder

from features import (
    barriers,
    contents,
    copies,
    counters,
    data,
    indices,
    invariants,
    loops,
    recurrences,
    sub_groups,
    thread_copies,
    unrolled,
    warps,
    widths,
)

MODULES = (
    barriers,
    contents,
    copies,
    counters,
    data,
    indices,
    invariants,
    loops,
    recurrences,
    sub_groups,
    thread_copies,
    unrolled,
    warps,
    widths,
)

FEATURES: dict[str, Callable[[Builder], None]] = {
    name: function
    for module in MODULES
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__ and not name.startswith("_")
}
