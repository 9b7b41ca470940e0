"""Tables from Python objects. Neither pandas nor Polars is imported unless the object is theirs."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from fuzzcli.model.diagnostics import FuzzError, error
from fuzzcli.tables.cells import AmbiguousNumberError
from fuzzcli.tables.columns import column_of_array, column_of_codes, column_of_values
from fuzzcli.tables.names import column_names, find_columns
from fuzzcli.tables.table import Column, Table


def as_table(data: Any, headers: Sequence[str] | None = None) -> Table:
    """A Table from a pandas or Polars frame, a dict of cells or of columns, a list of dicts, or rows.

    Where the data names its columns, `headers` picks those to convert, and each must be there. Rows without
    names, such as an array, need `headers` to name their columns in order.
    """
    if isinstance(data, Table):
        return data
    names, values_at, rows = _parts(data, headers)
    found = find_columns(names, headers)
    columns = {name: _column(name, values_at(position)) for name, position in found.items()}
    lengths = {len(column.numbers): name for name, column in columns.items()}
    if len(lengths) > 1:
        raise _shape_error(", but ".join(f'column "{name}" has length {n}' for n, name in lengths.items()))
    return Table(columns, next(iter(lengths), rows))


def _parts(data: Any, headers: Sequence[str] | None) -> tuple[Sequence[str], Callable[[int], Any], int]:
    """The column names, a function from a position to that column's values, and the number of rows."""
    if isinstance(data, Mapping) or _is(data, "pandas", "Series"):
        values = [value if _is_column(value) else (value,) for _, value in data.items()]
        return column_names(data.keys()), values.__getitem__, len(values[0]) if values else 1
    if _is(data, "pandas", "DataFrame"):
        return column_names(data.columns), lambda position: data.iloc[:, position], len(data)
    if _is(data, "polars", "LazyFrame"):
        return _parts(data.collect(), headers)
    if _is(data, "polars", "DataFrame"):
        return column_names(data.columns), data.to_series, len(data)
    if isinstance(data, Sequence) and data and all(isinstance(record, Mapping) for record in data):
        keys = list(dict.fromkeys(key for record in data for key in record))
        return column_names(keys), lambda position: [record.get(keys[position]) for record in data], len(data)
    if isinstance(data, np.ndarray) and data.dtype.names:
        return _parts({name: data[name] for name in data.dtype.names}, headers)
    array = _rows(data, headers)
    return headers or (), lambda position: array[:, position], len(array)


def _rows(data: Any, headers: Sequence[str] | None) -> Any:
    if _is(data, "numpy.ma", "MaskedArray"):
        data = data.tolist()
    # Lists keep their Python types, which NumPy would turn into text wherever one cell is text.
    array = np.array(data, dtype=object) if isinstance(data, Sequence) else np.asarray(data)
    if array.ndim == 0:
        advice = "give a data frame, a dict, a list of dicts or an array"
        raise error("bad-table", f"a {type(data).__name__} is not a table", advice)
    if headers is None:
        raise _shape_error("rows without column names need headers")
    if array.ndim == 1:
        if array.dtype == object and any(map(_is_column, array)):
            raise _shape_error("the rows differ in length")
        array = (
            array[:, None]
            if len(headers) == 1
            else array[None]
            if len(array)
            else array.reshape(0, len(headers))
        )
    if array.shape[1:] != (len(headers),):
        raise _shape_error(f"the array has shape {array.shape}, but each row must hold {', '.join(headers)}")
    return array


def _column(name: str, values: Any) -> Column:
    try:
        return _convert(values)
    except AmbiguousNumberError as doubt:
        message = f'"{doubt.text}" in column "{name}" could have a decimal comma or a thousands comma'
        raise error("ambiguous-number", message, "convert the column to numbers first") from None


def _convert(values: Any) -> Column:
    if isinstance(values, tuple | list):
        return column_of_values(values)
    if _is(values, "polars", "Series"):
        from fuzzcli.tables.series import column_of_series

        return column_of_series(values)
    if _is(values, "pandas", "Series") and not isinstance(values.dtype, np.dtype):
        return column_of_codes(*values.factorize())
    if (array := np.asarray(values)).ndim != 1:
        raise _shape_error(f"a column has shape {array.shape}")
    if _is(values, "numpy.ma", "MaskedArray"):
        return column_of_values(values.tolist())
    return column_of_array(array)


def _is(value: object, library: str, kind: str) -> bool:
    return library in sys.modules and isinstance(value, getattr(sys.modules[library], kind))


def _is_column(value: object) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0


def _shape_error(message: str) -> FuzzError:
    return error("bad-table", message)
