"""From a Dataset to a Model: find the rules, settle their numbers, write them down."""

from itertools import count

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Progress
from fuzzcli.learn.methods.compact.growth import find_rules, prune
from fuzzcli.learn.methods.compact.options import CompactOptions
from fuzzcli.learn.methods.compact.posing import SEARCH_ROWS, on_more_rows, pose
from fuzzcli.learn.methods.compact.problem import Problem
from fuzzcli.learn.methods.compact.ramps import round_ramps, tune_ramps
from fuzzcli.learn.methods.compact.rarity import heeding_rare_class
from fuzzcli.learn.methods.compact.target import Target
from fuzzcli.learn.methods.compact.weighing import Fit
from fuzzcli.learn.methods.compact.writing import write
from fuzzcli.model.notices import note

# The rules were picked for their large weights, so the evidence alone would shrink them too little.
_SELECTION = 2.0
_USUAL_STEPS = 15
_NO_RULES = note(
    "no-pattern",
    "no rule does better than chance would, so the model is only a baseline",
    "check the target column; more rows or other columns may show a pattern",
)


def fit(data: Dataset, options: CompactOptions, progress: Progress) -> Fitted:
    target, steps = Target.of(data), count(1)
    problem = pose(data, target, options)

    def stepped() -> None:
        progress(1 - _USUAL_STEPS / (_USUAL_STEPS + next(steps)))

    found = find_rules(problem, stepped)
    if len(data) > SEARCH_ROWS:
        problem = on_more_rows(problem, found.questions, data, target, options.seed)
        found = _carried_over(problem, found)
    found = _with_own_ridge(problem, found)
    found = tune_ramps(problem, found, found.questions, steps=4)
    found = round_ramps(problem, _without_patches(problem, found))
    progress(1.0)
    model = write(data, target, problem.pool, found)
    if not found.votes:
        return Fitted(model, notices=(_NO_RULES,))
    return heeding_rare_class(model, data, target, found, problem.loss.weights)


def _carried_over(problem: Problem, found: Fit) -> Fit:
    """The same votes in a pool that holds only their questions."""
    places = {question: place for place, question in enumerate(found.questions)}
    votes = [
        vote._replace(premise=tuple(2 * places[each >> 1] + (each & 1) for each in vote.premise))
        for vote in found.votes
    ]
    return problem.weigh(votes, found.weights, found.ridge)


def _without_patches(problem: Problem, found: Fit) -> Fit:
    """Drop the rules that only made up for ends that were not yet tuned, but never the last rule."""
    pruned = prune(problem, found)
    return pruned if pruned.votes else found


def _with_own_ridge(problem: Problem, found: Fit) -> Fit:
    """MacKay's evidence update: weights grow where the classes part cleanly, and shrink where they do not."""
    for _ in range(3):
        weights, penalty = found.weights[found.first :], found.penalty[found.first :, found.first :]
        determined = len(weights) - (penalty * found.covariance[found.first :, found.first :]).sum()
        ridge = _SELECTION * (determined + 1) / (weights @ penalty @ weights / found.ridge + 1)
        found = problem.weigh(found.votes, found.weights, float(ridge))
    return found
