"""The search for a design, with pymoo's genetic algorithm or particle swarm."""

from collections.abc import Callable

import numpy as np

from fuzzcli.learn.method import Epoch, Progress
from fuzzcli.learn.methods.anfis_ga.genome import Design, Genome
from fuzzcli.learn.methods.anfis_ga.options import GeneticOptions


def search(
    genome: Genome, cost: Callable[[Design], float], options: GeneticOptions, progress: Progress
) -> tuple[Design, list[Epoch]]:
    """The design that costs least, and the least cost after each generation."""
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.algorithms.soo.nonconvex.pso import PSO
    from pymoo.core.problem import Problem

    first = genome.first_population(options.population, options.seed)
    if not first.size:
        return genome.design(first[0]), []
    algorithm = {"genetic": GA, "swarm": PSO}[options.search](pop_size=len(first), sampling=first)
    problem = Problem(n_var=first.shape[1], xl=0.0, xu=1.0)
    algorithm.setup(problem, termination=("n_gen", options.generations), seed=options.seed)
    history: list[Epoch] = []
    while algorithm.has_next() and (population := algorithm.ask()) is not None:
        population.set("F", np.array([[cost(genome.design(genes))] for genes in population.get("X")]))
        algorithm.tell(infills=population)
        history.append(Epoch(len(history) + 1, float(algorithm.opt[0].F[0]), 0.0, stage="search"))
        progress(len(history) / options.generations)
    return genome.design(algorithm.opt[0].X), history
