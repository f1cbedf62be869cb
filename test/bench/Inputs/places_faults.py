"""Prints what bench/places.py makes of several reports on one loop."""

from pathlib import Path

from hot_loops import Extent
from places import Reported, faults
from remarks import Place

loop = Extent(Place("a.c", 8, 3), Place("a.c", 17, 3), "drain")
own = Reported(Place("/src/a.c", 8, 3), "drain", is_named=True, is_removed=False)
stray = Reported(Place("/src/a.c", 10, 15), "caller", is_named=False, is_removed=False)
for name, reported in {
    "true": [own],
    "goto": [own, stray],
    "missing": [],
    "caller": [own._replace(function="caller")],
    "moved": [own._replace(is_removed=True), stray],
}.items():
    print(f"{name}: {list(faults({loop}, reported, Path('/src')))}")
