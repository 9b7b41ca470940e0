"""What a user can ask of `anfis-ga`."""

from dataclasses import dataclass

from fuzzcli.learn.method import option
from fuzzcli.learn.methods.anfis.options import SHAPE_NAMES, HybridOptions


@dataclass(frozen=True)
class GeneticOptions(HybridOptions):
    shape: str = option("gaussian", "The shape of the terms.", choices=SHAPE_NAMES)
    search: str = option("genetic", "A genetic algorithm or a particle swarm.", choices=("genetic", "swarm"))
    population: int = option(20, "Designs in each generation.", least=4, most=10_000)
    generations: int = option(15, "Rounds of the search.", least=1)
