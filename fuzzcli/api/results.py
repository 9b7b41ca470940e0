"""Answers in the kind of container that the rows came in."""

import sys
from collections.abc import Sequence
from typing import Any

from fuzzcli.engine.inference import Answer
from fuzzcli.formats.columns import added_names


def results_like(data: Any, answers: Sequence[Answer]) -> Any:
    arrays = []
    for answer in answers:
        arrays += [answer.predictions, *(() if answer.scores is None else answer.scores.T), answer.statuses]
    columns = dict(zip(added_names([answer.output for answer in answers]), arrays, strict=True))
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(data, pandas.DataFrame):
        return pandas.DataFrame(columns, index=data.index)
    if polars and isinstance(data, polars.DataFrame | polars.LazyFrame):
        return polars.DataFrame(
            polars.Series(name, array.tolist(), polars.String)
            if array.dtype == object
            else polars.Series(name, array, nan_to_null=True)
            for name, array in columns.items()
        )
    return columns
