"""ANFIS, its stack and its search, on synthetic tables."""

from dataclasses import replace

import numpy as np
import pytest

from fuzzcli.engine.program import infer
from fuzzcli.language.parser import parse
from fuzzcli.language.printer import print_model
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.method import silent
from fuzzcli.learn.methods.anfis.descent import StepSize
from fuzzcli.learn.methods.anfis.fitting import Trainer
from fuzzcli.learn.methods.anfis.hybrid import measure_epoch
from fuzzcli.learn.methods.anfis.layouts import Layouts
from fuzzcli.learn.methods.anfis.options import SHAPE_NAMES, AnfisOptions
from fuzzcli.learn.methods.anfis.targets import targets_of
from fuzzcli.learn.parts.scaling import scale_inputs
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import train
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.model.norms import NORMS, Norm
from fuzzcli.tables.frames import as_table

TNORMS = [name if isinstance(entry, Norm) else f"{name}(2)" for name, entry in NORMS.items()] + ["hamacher"]


def surface(rows=150, seed=0, noise=0.0):
    random = np.random.default_rng(seed)
    a, b = random.uniform(0, 1, (2, rows))
    return {
        "a": 100 + 50 * a,
        "b": b / 1000,
        "y": 40 * np.tanh(8 * (a - 0.3)) * b + noise * random.normal(size=rows),
    }


def mixed(rows=60):
    random = np.random.default_rng(1)
    a, b, c = random.normal(size=(3, rows))
    kind = random.choice(["p", "q", "r"], rows)
    return {"a": a, "b": b, "c": c, "kind": kind, "y": np.array(["u", "v", "w"])[(a * b > 0) + 1 * (c > 0.3)]}


def learn(columns, method="anfis", **options):
    return train(as_table(columns), Recipe(method=method, options=options))


def rmse(model, columns):
    return np.sqrt(np.mean((infer(model, as_table(columns)).answers["y"].values - columns["y"]) ** 2))


def trainer_for(columns):
    data = prepare(as_table(columns), Recipe())
    return Trainer(data, scale_inputs(data), targets_of(data))


@pytest.mark.parametrize("tnorm", TNORMS)
@pytest.mark.parametrize("shape", SHAPE_NAMES)
def test_the_gradient_agrees_with_finite_differences(shape, tnorm):
    trainer, options = trainer_for(mixed()), AnfisOptions(shape=shape, tnorm=tnorm, max_inputs=2)
    random = np.random.default_rng(0)
    problem = replace(trainer.problem(options), weights=random.uniform(0.5, 2, 60))
    premises = Layouts(trainer.scaled, options).grid({0: 3, 1: 2, 2: 2, 3: 2})
    at = premises.terms.arguments + random.normal(0, 0.02, premises.terms.arguments.shape)

    def objective(arguments):
        moments = problem.moments(premises.with_arguments(arguments))
        solution = moments.solve(0.05)
        return (moments.squared_error(solution) + 0.05 * (solution**2).sum()) / 2

    with np.errstate(all="ignore"):
        gradient = measure_epoch(premises.with_arguments(at), problem, None, 0.05).gradient
    for direction in random.normal(size=(3, *at.shape)):
        slope = (objective(at + 1e-7 * direction) - objective(at - 1e-7 * direction)) / 2e-7
        assert np.vdot(gradient, direction) == pytest.approx(slope, rel=1e-4, abs=1e-6)


@pytest.mark.parametrize("tnorm", ["product", "min", "lukasiewicz"])
@pytest.mark.parametrize(
    ("shape", "structure"),
    [("bell", "grid"), ("gaussian", "fcm"), ("triangle", "grid"), ("triangle", "subtractive")],
)
def test_the_file_gives_the_networks_answers(shape, structure, tnorm):
    trainer = trainer_for(mixed())
    options = AnfisOptions(shape=shape, structure=structure, tnorm=tnorm, epochs=5)
    trained = trainer.train(trainer.problem(options), options, silent)
    network = trained.writer.network
    problem, shares = network.problem, network.premises.shares(network.problem.values)
    expected = np.einsum("rn,rpk,pn->kn", shares, network.equations, problem.regressors)
    answers = infer(parse(print_model(trained.fitted().model)), trainer.data.table).answers
    assert np.abs(answers["y"].scores.T - expected).max() < 0.3 * network.error


@pytest.mark.parametrize(
    ("errors", "factor"),
    [([5, 4, 3, 2, 1], 1.1), ([5, 4, 3, 2], 1), ([2, 3, 2, 3, 2], 0.9), ([9, 8, 7, 6, 5, 4, 3, 2, 1], 1.21)],
)
def test_jangs_step_rule(errors, factor):
    step = StepSize(0.01)
    for each in errors:
        step.record(each)
    assert step.length == pytest.approx(0.01 * factor)


@pytest.mark.parametrize("shape", SHAPE_NAMES)
def test_terms_learn(shape):
    untrained, trained = (learn(surface(), shape=shape, terms=2, epochs=each).model for each in (0, 60))
    assert rmse(trained, surface(seed=1)) < 0.6 * rmse(untrained, surface(seed=1))


def test_a_plane_is_written_in_the_datas_units():
    columns = surface()
    columns["y"] = 2 * columns["a"] - 3000 * columns["b"] + 7
    assert "IF TRUE THEN y = 2 * a - 3000 * b + 7" in print_model(learn(columns, max_rules=1).model)


def test_the_best_epoch_is_kept():
    stopped = learn(surface(40, noise=8), terms=3, ridge=1e-4, epochs=60)
    estimates = np.array([0.632 * each.validation_error + 0.368 * each.error for each in stopped.history])
    best = estimates.argmin() + 1
    assert best < len(stopped.history) < 60
    assert stopped.model.rules == learn(surface(40, noise=8), terms=3, ridge=1e-4, epochs=best).model.rules


def test_rules_that_add_nothing_are_pointed_out():
    columns = surface()
    noise = np.random.default_rng(1).normal(size=150)
    assert [each.code for each in learn(columns | {"y": columns["a"] + noise}, epochs=5).notices] == [
        "one-equation"
    ]
    assert learn(columns, epochs=5).notices == ()


def test_sixteen_rules_on_four_inputs_are_the_full_grid():
    columns = dict(zip("abcdy", np.random.default_rng(0).normal(size=(5, 80)), strict=True))
    model = learn(columns, max_rules=16, epochs=1).model
    assert [[term.name for term in each.terms] for each in model.inputs] == [["low", "high"]] * 4
    assert len({rule.condition for rule in model.rules}) == 16


def test_each_input_can_have_its_own_count_and_rules_can_be_constants():
    model = learn(surface(), terms=(5, 3), order=0, epochs=1).model
    assert [len(each.terms) for each in model.inputs] == [5, 3]
    assert [rule.conclusions[0].value.parts for rule in model.rules] == [()] * 15


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"structure": "grid", "terms": 3}, "about 10^16 rules"),
        ({"terms": (2, 3)}, "2 counts for 34 inputs"),
        ({"structure": "fcm", "radius": 0.3}, "subtractive"),
    ],
)
def test_what_cannot_be_built_is_refused(options, words):
    columns = {f"x{at}": each for at, each in enumerate(np.random.default_rng(0).normal(size=(35, 30)))}
    with pytest.raises(FuzzError, match=words.replace("^", r"\^")):
        learn(columns, **options)


def test_a_grid_over_the_budget_says_what_would_allow_it():
    with pytest.raises(FuzzError, match="raise --max-rules to 9"):
        learn(surface(), structure="grid", terms=3, max_rules=8)


@pytest.mark.parametrize("options", [{"structure": "fcm"}, {"terms": 3}, {"tnorm": "drastic"}])
def test_triangles_leave_no_row_without_a_rule(options):
    model = learn(surface(), shape="triangle", step=0.2, epochs=20, **options).model
    a, b = np.meshgrid(np.linspace(50, 200, 60), np.linspace(-1e-3, 2e-3, 60))
    assert infer(model, as_table({"a": a.ravel(), "b": b.ravel()})).answers["y"].decided.all()


def test_hidden_outputs_do_not_take_a_columns_name():
    columns = mixed()
    columns = {"u_score": columns.pop("a"), **columns}
    assert [each.name for each in learn(columns, epochs=0).model.outputs] == [
        "u_score_",
        "v_score",
        "w_score",
        "y",
    ]


def test_the_stack_chains_a_network_for_each_class_into_a_combiner():
    fitted = learn(mixed(120), "anfis-stack", epochs=10, max_rules=13)
    model, evidence = fitted.model, {"u_evidence", "v_evidence", "w_evidence"}
    assert len(model.rules) <= 13
    assert all(set(model.reads(model.variables[name])) <= {"a", "b", "c", "kind"} for name in evidence)
    assert set(model.reads(model.variables["u_score"])) <= evidence
    assert {epoch.stage for epoch in fitted.history} == {*evidence, "combiner"}
    with pytest.raises(FuzzError, match="at least 4"):
        learn(mixed(), "anfis-stack", max_rules=3)


def test_impact_is_the_mean_change_in_an_inputs_degrees():
    a, b = np.random.default_rng(0).uniform(0, 1, (2, 300))
    columns = {"a": a, "b": b, "y": np.where(a * b > 0.5, "yes", "no")}
    before, after = (learn(columns, "anfis-stack", terms=2, epochs=epochs) for epochs in (0, 30))

    def degrees(fitted, name):
        return np.array([term.shape.degree(columns[name]) for term in fitted.model.variables[name].terms])

    expected = {name: np.abs(degrees(after, name) - degrees(before, name)).mean() for name in "ab"}
    assert dict(after.impact) == pytest.approx(expected, abs=0.01)
    assert after.impact[0][1] >= after.impact[1][1] > 0.05


@pytest.mark.parametrize("search", ["genetic", "swarm"])
def test_the_search_finds_the_input_that_switches_the_slope(search):
    x = np.random.default_rng(0).uniform(-1, 1, (6, 200))
    columns = {f"x{at}": each for at, each in enumerate(x)} | {"y": np.sign(x[4]) * x[1]}
    fitted = learn(columns, "anfis-ga", search=search, max_rules=2, population=10, generations=6, epochs=10)
    assert [each.name for each in fitted.model.inputs if each.terms] == ["x4"]
    costs = [epoch.error for epoch in fitted.history if epoch.stage == "search"]
    assert len(costs) == 6
    assert costs == sorted(costs, reverse=True) and costs[-1] < costs[0]
