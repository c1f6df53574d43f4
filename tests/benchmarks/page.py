"""Writing a measured table into the guide, between its two marker comments."""

import os
import platform
import re
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info

from coursekit.engine.batches import thread_count

GUIDE = Path(__file__).parents[2] / "book" / "guide"


def row(*cells):
    return "| " + " | ".join(cells) + " |"


def machine():
    """The hardware and software in a sentence."""
    cpu_info = Path("/proc/cpuinfo")
    model = cpu_info.exists() and re.search(r"model name\s*: (.*)", cpu_info.read_text())
    kernels = {library.get("architecture") for library in threadpool_info()} - {None}
    blas = f" with OpenBLAS's {min(kernels)} kernels" if kernels else ""
    cores = "one core" if thread_count() == 1 else f"{thread_count()} cores"
    return (
        f"Measured on {cores} of {model[1] if model else platform.machine()}, "
        f"with Python {platform.python_version()} and NumPy {np.__version__}{blas}."
    )


def warn_if_busy():
    if hasattr(os, "getloadavg") and (load := os.getloadavg()[0]) > 0.5:
        print(f"The load average is {load:.1f}, so other work will distort these times.")


def write(name, lines, page="speed.md"):
    start, end = f"<!-- {name} -->", f"<!-- end of {name} -->"
    before, rest = (GUIDE / page).read_text().split(start)
    (GUIDE / page).write_text("\n".join([before + start, "", *lines, "", end + rest.split(end)[1]]))


def table(header, rows):
    return [row(*map(str, cells)) for cells in [header, ["---"] * len(header), *rows]]
