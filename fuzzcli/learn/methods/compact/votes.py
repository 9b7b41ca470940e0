"""A rule as the search sees it, and how alike two rules are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.methods.compact.pool import Pool, Premise
from fuzzcli.model.arrays import Floats, Ints

_SHARED = 0.4


class Vote(NamedTuple):
    """One conclusion: the premise's strength times a positive weight, added to a channel or taken from it."""

    premise: Premise
    channel: int
    sign: int


def kinship(pool: Pool, left: Sequence[Vote], right: Sequence[Vote]) -> Floats:
    """For each pair of votes on one channel, a share of the cosine between their sets of inputs.

    Under a plain ridge, two near copies of a rule cost half as much as one, so the search would pile them up.
    Tying kindred votes together in the ridge cuts that reward and keeps the reward for separate evidence.
    """
    (left_inputs, left_channels), (right_inputs, right_channels) = _profile(pool, left), _profile(pool, right)
    kin: Floats = _SHARED * (left_inputs @ right_inputs.T) * (left_channels[:, None] == right_channels)
    return kin


def _profile(pool: Pool, votes: Sequence[Vote]) -> tuple[Floats, Ints]:
    inputs = np.zeros((len(votes), len(pool.filled)))
    rows = [row for row, vote in enumerate(votes) for _ in vote.premise]
    inputs[rows, pool.inputs[[literal >> 1 for vote in votes for literal in vote.premise]]] = 1
    return inputs / np.sqrt(inputs.sum(axis=1, keepdims=True)), np.array([vote.channel for vote in votes])
