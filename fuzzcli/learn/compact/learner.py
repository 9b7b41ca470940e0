"""From a Dataset to a Model."""

import numpy as np

from fuzzcli.learn.compact.growth import grow
from fuzzcli.learn.compact.options import CompactOptions
from fuzzcli.learn.compact.posing import pose
from fuzzcli.learn.compact.ramps import round_ramps
from fuzzcli.learn.compact.target import Target
from fuzzcli.learn.compact.writing import write
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Progress


def fit(dataset: Dataset, options: CompactOptions, progress: Progress) -> Fitted:
    target = Target.of(dataset)
    problem = pose(dataset, target, options)
    found = problem.empty()
    if problem.pool.questions:
        found = grow(problem, found)
        found = round_ramps(problem, found)
    progress(1.0)
    return Fitted(write(dataset, target, problem.pool, found))
