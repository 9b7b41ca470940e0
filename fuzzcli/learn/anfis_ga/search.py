"""Minimising a cost over genes from 0 to 1, with pymoo's genetic algorithm or particle swarm."""

from collections.abc import Callable, Iterator

import numpy as np

from fuzzcli.model.arrays import Floats


def generations(
    cost: Callable[[Floats], float], first: Floats, search: str, count: int, seed: int
) -> Iterator[tuple[Floats, float]]:
    """After each generation, the best genes so far and their cost."""
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.algorithms.soo.nonconvex.pso import PSO
    from pymoo.core.problem import Problem

    algorithm = {"genetic": GA, "swarm": PSO}[search](pop_size=len(first), sampling=first)
    algorithm.setup(Problem(n_var=first.shape[1], xl=0.0, xu=1.0), termination=("n_gen", count), seed=seed)
    while algorithm.has_next() and (population := algorithm.ask()) is not None:
        population.set("F", np.array([[cost(genes)] for genes in population.get("X")]))
        algorithm.tell(infills=population)
        yield algorithm.opt[0].X, float(algorithm.opt[0].F[0])
