import numpy as np
import pytest

from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.stats.folds import assign_folds, hold_out, splits


@pytest.mark.parametrize("seed", range(20))
def test_folds_share_out_every_class_to_within_one_row(seed):
    random = np.random.default_rng(seed)
    target, k = random.choice(4, random.integers(12, 200), p=[0.6, 0.3, 0.07, 0.03]), random.integers(2, 11)
    folds = assign_folds(target, k, seed, classes=True)
    assert np.ptp(np.bincount(folds, minlength=k)) <= 1
    for label in np.unique(target):
        assert np.ptp(np.bincount(folds[target == label], minlength=k)) <= 1


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("classes", [True, False])
def test_a_group_lies_in_one_fold_and_no_fold_is_empty(seed, classes):
    random = np.random.default_rng(seed)
    groups = np.repeat(np.arange(count := random.integers(5, 30)) * 7, random.geometric(0.3, count))
    target = random.integers(0, 3, len(groups))
    folds = assign_folds(target, 5, seed, classes=classes, groups=groups)
    assert set(folds) == set(range(5))
    for train, test in splits(folds):
        assert not set(groups[train]) & set(groups[test])
        assert sorted([*train, *test]) == list(range(len(groups)))


def test_doubled_rows_in_groups_get_the_folds_of_the_single_rows():
    target = np.random.default_rng(0).integers(0, 3, 90)
    doubled = assign_folds(np.tile(target, 2), 5, 1, classes=True, groups=np.tile(np.arange(90), 2))
    assert doubled.tolist() == np.tile(assign_folds(target, 5, 1, classes=True), 2).tolist()


def test_uneven_groups_still_give_balanced_folds():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(200), random.integers(1, 6, 200))
    target = (random.random(200) < 0.2)[groups].astype(int)
    folds = assign_folds(target, 5, 0, classes=True, groups=groups)
    assert np.ptp(np.bincount(folds, target)) <= 2
    assert np.ptp(np.bincount(folds)) <= 4


def test_folds_of_a_number_span_its_range():
    target = np.arange(500.0)
    folds = assign_folds(target, 5, 0, classes=False)
    assert all(
        np.bincount(target[folds == fold].astype(int) // 50).tolist() == [10] * 10 for fold in range(5)
    )


def test_the_seed_decides_the_folds():
    first, again, other = (assign_folds(np.arange(50) % 2, 5, seed, classes=True) for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


def test_a_hold_out_takes_its_share_of_each_class():
    target = np.repeat([0, 1], [160, 40])
    assert np.bincount(target[hold_out(target, 0.25, 0, classes=True).test]).tolist() == [40, 10]
    assert len(hold_out(target, 0.0001, 0, classes=True).test) == 1


def test_more_folds_than_groups_are_refused():
    with pytest.raises(FuzzError, match="3 groups cannot be split 5 ways"):
        assign_folds(np.zeros(30), 5, 0, classes=True, groups=np.arange(30) % 3)
