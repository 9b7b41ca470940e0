"""Every figure, interval and test against scikit-learn, SciPy, statsmodels or a published example."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from statsmodels.stats import contingency_tables, multitest
from statsmodels.stats import proportion as rates

from fuzzcli.stats import curves, ranking, significance
from fuzzcli.stats.confusion import Confusion, correlation
from fuzzcli.stats.errors import Errors
from fuzzcli.stats.intervals import Figure, proportion, student
from fuzzcli.stats.ranking import Ranking


def classified(seed, classes, rows=200, undecided=0.0):
    random = np.random.default_rng(seed)
    truth = random.integers(0, classes, rows)
    predicted = np.where(random.random(rows) < 0.6, truth, random.integers(0, classes, rows))
    return truth, np.where(random.random(rows) < undecided, -1, predicted)


def scored(seed, rows=150, decimals=2):
    random = np.random.default_rng(seed)
    scores = random.random(rows).round(decimals)
    return scores, random.random(rows) < scores


@pytest.mark.parametrize(("hits", "total"), [(0, 20), (1, 29), (15, 148), (81, 263), (53, 53)])
def test_wilson_interval(hits, total):
    assert proportion(hits, total)[1:] == approx(rates.proportion_confint(hits, total, method="wilson"))


@pytest.mark.parametrize("freedom", [3, 4.5, 10, 30, 1000])
def test_student(freedom):
    assert student(freedom) == approx(stats.t.ppf(0.975, freedom), rel=2e-3)


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize(("classes", "undecided"), [(2, 0), (2, 0.1), (5, 0), (5, 0.1)])
def test_figures_of_a_confusion_table(classes, undecided):
    truth, predicted = classified(1, classes, undecided=undecided)
    confusion = Confusion.of(truth, predicted, classes)
    overall = confusion.overall()
    assert overall["accuracy"].value == approx(metrics.accuracy_score(truth, predicted))
    assert overall["error_rate"].value == approx(metrics.zero_one_loss(truth, predicted))
    assert overall["balanced_accuracy"].value == approx(metrics.balanced_accuracy_score(truth, predicted))
    assert overall["mcc"].value == approx(metrics.matthews_corrcoef(truth, predicted))
    expected = metrics.precision_recall_fscore_support(truth, predicted, labels=range(classes))
    for name, values in zip(("ppv", "sensitivity", "f1"), expected, strict=False):
        assert [confusion.of_class(index)[name].value for index in range(classes)] == approx(values)


def test_likelihood_ratios_and_their_intervals():
    truth, predicted = classified(2, 2)
    own = Confusion.of(truth, predicted, 2).of_class(1)
    expected = metrics.class_likelihood_ratios(truth, predicted)
    assert (own["lr_positive"].value, own["lr_negative"].value) == approx(expected)
    table = metrics.confusion_matrix(truth, predicted, labels=[1, 0])
    assert own["lr_positive"][1:] == approx(contingency_tables.Table2x2(table).riskratio_confint())
    assert own["lr_negative"][1:] == approx(contingency_tables.Table2x2(table[:, ::-1]).riskratio_confint())


def test_balanced_accuracy_has_newcombes_interval():
    # For two classes it is (1 + sensitivity − false positive rate) / 2: a difference of two proportions.
    ends = rates.confint_proportions_2indep(45, 53, 12, 69, method="newcomb")
    balanced = Confusion(np.array([[45, 8, 0], [12, 57, 0]])).overall()["balanced_accuracy"]
    assert balanced[1:] == approx([(1 + end) / 2 for end in ends])


def test_the_derivative_of_matthews_correlation():
    counts = np.random.default_rng(0).integers(1, 30, (3, 4)).astype(float)
    value, slopes = correlation(counts)
    nudged = [correlation(counts + 1e-6 * step.reshape(3, 4))[0] for step in np.eye(12)]
    assert slopes.ravel() == approx((np.array(nudged) - value) / 1e-6, abs=1e-7)


def test_undefined_figures_are_none():
    never_called = Confusion(np.array([[0, 5, 0], [0, 7, 0]]))
    assert never_called.of_class(0)["ppv"] == never_called.of_class(0)["lr_positive"] == Figure()
    assert never_called.overall()["mcc"] == Figure()
    assert Ranking.of(np.array([0.1, 0.2]), np.array([True, True])).auc() == Figure()
    assert Errors.of(np.full(9, 0.1), np.arange(9.0)).figures()["r2"] == Figure()
    assert set(Errors.of(np.empty(0), np.empty(0)).figures().values()) == {Figure()}


def test_a_faultless_result_keeps_an_interval():
    perfect = Confusion(np.array([[10, 0, 0], [0, 10, 0]]))
    separated = Ranking.of(np.arange(20.0), np.arange(20) >= 10).auc()
    for value, low, high in (perfect.overall()["mcc"], perfect.overall()["balanced_accuracy"], separated):
        assert 0.4 < low < 0.9 < value == high == 1


@pytest.mark.parametrize("seed", range(3))
def test_auc_and_curves(seed):
    scores, positive = scored(seed)
    ranked = Ranking.of(scores, positive)
    assert ranked.area == approx(metrics.roc_auc_score(positive, scores))
    expected = metrics.roc_curve(positive, scores, drop_intermediate=False)[:2]
    assert np.array(curves.roc_curve(ranked)) == approx(np.array(expected))
    precision, recall, _ = metrics.precision_recall_curve(positive, scores)
    assert np.array(curves.precision_recall_curve(ranked)) == approx(np.array([recall, precision])[:, -2::-1])
    assert curves.average_precision(ranked) == approx(metrics.average_precision_score(positive, scores))
    at_half = metrics.confusion_matrix(positive, scores >= 0.5, labels=[True, False])
    assert curves.confusion_at(ranked, 0.5).counts[:, :2].tolist() == at_half.tolist()


def test_calibration():
    scores, positive = scored(0, decimals=9)
    bands = curves.calibration(Ranking.of(scores, positive))
    observed, predicted = calibration_curve(positive, scores, n_bins=10)
    assert [band.observed.value for band in bands] == approx(observed)
    assert [band.predicted for band in bands] == approx(predicted)
    sizes = np.histogram(scores, 10, (0, 1))[0]
    assert curves.calibration_error(bands) == approx(np.average(abs(observed - predicted), weights=sizes))


def test_net_benefit_of_vickers_and_elkins_example():
    # Decision curve analysis (2006): 902 men, 87 with invasion; at 10%, 65 true and 225 false positives.
    ranked = Ranking(np.array([0.05, 0.3]), np.array([22.0, 65]), np.array([590.0, 225]))
    model, everyone = curves.net_benefit_curves(ranked, np.array([0.1]))
    assert (model.y[0], everyone.y[0]) == approx((0.0443, 87 / 902 - 815 / 902 / 9), abs=5e-5)


def test_delong_on_hanley_and_mcneils_ratings():
    ranked = Ranking(np.arange(5.0), np.array([3.0, 2, 2, 11, 33]), np.array([33.0, 6, 6, 11, 2]))
    assert (ranked.area, ranked.variance() ** 0.5) == approx((0.8932, 0.0307), abs=5e-5)


def test_delongs_test_against_every_pair():
    first, positive = scored(4)
    second = (first + np.random.default_rng(5).normal(0, 0.3, len(first))).round(1)
    wins = np.array([(np.sign(each[positive, None] - each[~positive]) + 1) / 2 for each in (first, second)])
    covariance = np.cov(wins.mean(axis=2)) / positive.sum() + np.cov(wins.mean(axis=1)) / (~positive).sum()
    gap, error = wins[0].mean() - wins[1].mean(), np.sqrt([1, -1] @ covariance @ [1, -1])
    size, p = significance.delong(first, second, positive)
    assert size == approx((gap, *stats.norm.interval(0.95, gap, error)))
    assert p == approx(2 * stats.norm.sf(abs(gap) / error))


def test_rankings_add_up_in_bounded_memory_whatever_the_order(monkeypatch):
    monkeypatch.setattr(ranking, "MOST_SCORES", 2000)
    random = np.random.default_rng(0)
    positive = random.random(20_000) < 0.3
    scores = 1 / (1 + np.exp(-6 * random.normal(positive, 1)))
    parts = [Ranking.of(scores[rows], positive[rows]) for rows in np.split(np.argsort(positive), 10)]
    forward, backward = sum(parts[1:], parts[0]), sum(parts[-2::-1], parts[-1])
    assert forward.dropped and len(forward.scores) <= 2000
    assert forward.area == backward.area == approx(metrics.roc_auc_score(positive, scores), abs=2e-5)


def test_errors_of_a_number_whole_and_in_parts():
    random = np.random.default_rng(0)
    truth = 1e9 + np.sort(random.normal(0, 3, 60))
    predicted = truth + random.normal(0.5, 1, 60)
    errors = predicted - truth
    whole = Errors.of(truth, errors).figures()
    assert whole["rmse"].value == approx(metrics.root_mean_squared_error(truth, predicted))
    assert whole["mae"].value == approx(metrics.mean_absolute_error(truth, predicted))
    assert whole["r2"].value == approx(metrics.r2_score(truth, predicted))
    assert whole["bias"][1:] == approx(stats.ttest_1samp(errors, 0).confidence_interval())
    parts = (Errors.of(truth[:25], errors[:25]) + Errors.of(truth[25:], errors[25:])).figures()
    assert np.array(list(parts.values())) == approx(np.array(list(whole.values())))


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (6, 0), (3, 12), (40, 41)])
def test_mcnemar(wins, losses):
    first, second = (
        np.repeat(right, [30, wins, losses]) for right in ([True, True, False], [True, False, True])
    )
    expected = contingency_tables.mcnemar([[30, wins], [losses, 0]], exact=True).pvalue
    assert significance.mcnemar(first, second) == approx(expected)
    groups = np.tile(np.arange(len(first)), 2)
    assert significance.mcnemar(np.tile(first, 2), np.tile(second, 2), groups) == approx(expected)


def test_two_proportions():
    expected = rates.proportions_ztest([57, 66], [69, 80])[1]
    assert significance.two_proportions(57 / 69, 69, 66 / 80, 80) == approx(expected)


@pytest.mark.parametrize(
    ("first", "second", "printed"),
    [(0.849, 0.8301, 0.3438), (0.8769, 0.88, 0.4705), (0.826, 0.9565, 0.00053)],
)
def test_the_epilepsy_papers_p_values(first, second, printed):
    # Carvalho et al. print one-sided values, and take every rate to be out of all 122 cases.
    assert significance.two_proportions(first, 122, second, 122) / 2 == approx(printed, rel=0.015)


def test_t_tests():
    differences = np.random.default_rng(0).normal(0.01, 0.02, 25)
    plain = stats.ttest_1samp(differences, 0)
    size, p = significance.paired_t(differences)
    assert (*size[1:], p) == approx((*plain.confidence_interval(), plain.pvalue))
    corrected = plain.statistic * np.sqrt((1 / 25) / (1 / 25 + 1 / 4))
    assert significance.corrected_resampled_t(differences, 1 / 4).p == approx(2 * stats.t.sf(corrected, 24))
    assert significance.corrected_resampled_t(np.zeros(5), 1 / 4).p == 1


def test_holm():
    p_values = [0.04, 0.001, 0.03, 0.5, 0.012]
    expected = multitest.multipletests(p_values, method="holm")[1]
    assert significance.holm([None, *p_values]) == approx([None, *expected])
