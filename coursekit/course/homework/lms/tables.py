"""Reading a table that a platform wrote."""

from pathlib import Path

import pandas as pd

from coursekit.datasets import read_table


def read(path: Path) -> pd.DataFrame:
    """A downloaded table, with every cell as text."""
    try:
        return read_table(path, text=True).fillna("").astype(str)
    except ValueError as error:
        raise ValueError(f"{path} cannot be read. {error}") from error


def number(text: str) -> float:
    """A number with either decimal mark."""
    return float(text.replace(",", "."))
