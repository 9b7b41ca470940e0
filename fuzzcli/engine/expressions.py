"""Many linear expressions at once, added in a fixed order and so without BLAS."""

from collections.abc import Sequence

import numpy as np

from fuzzcli.engine.network import Network
from fuzzcli.engine.slots import Slots
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.conditions import Is
from fuzzcli.model.model import Model
from fuzzcli.model.options import Resolved
from fuzzcli.model.statements import Linear, Part


class Expressions:
    def __init__(self, linears: Sequence[Linear], model: Model, options: Resolved, slots: Slots) -> None:
        self._constants = np.array([linear.constant for linear in linears])[:, None]
        tested = {(part.variable, part.term): part for linear in linears for part in linear.parts}
        tests = [Is(variable, (term,)) for variable, term in tested if term is not None]
        self._network = Network(tests, model, options, slots) if tests else None
        # Degrees are appended to the slots, so they are counted from the end.
        behind = {(test.variable, test.terms[0]): index - len(tests) for index, test in enumerate(tests)}

        def source(part: Part) -> int:
            return slots.claim(part.variable) if part.term is None else behind[part.variable, part.term]

        self._passes: list[tuple[Ints | slice, Floats, Ints]] = []
        for position in range(max((len(linear.parts) for linear in linears), default=0)):
            parts = {
                row: each.parts[position] for row, each in enumerate(linears) if position < len(each.parts)
            }
            sources = [source(part) for part in parts.values()]
            self._passes.append(
                (
                    slice(None) if len(parts) == len(linears) else np.array(list(parts)),
                    np.array([part.coefficient for part in parts.values()])[:, None],
                    np.array(sources[:1] if len(set(sources)) == 1 else sources),
                )
            )

    def evaluate(self, values: Floats) -> Floats:
        """Expression by row; NaN where it reads something unknown."""
        if self._network:
            values = np.concatenate([values, self._network.known_degrees(values)])
        results = self._constants.repeat(values.shape[1], axis=1)
        for rows, coefficients, sources in self._passes:
            results[rows] += coefficients * values[sources]
        return results
