"""Explanations as JSON."""

import math
from collections.abc import Sequence
from dataclasses import asdict

from fuzzcli.analysis.as_json import Json, rule_json
from fuzzcli.analysis.explaining.accounts import Account
from fuzzcli.analysis.explaining.explanation import Effect, Explanation, InputReading
from fuzzcli.analysis.sentences import output_sentences, rule_sentence, size_of
from fuzzcli.language.phrases import condition_text, shape_text
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Variable


def case_json(model: Model, accounts: Sequence[Account]) -> Json:
    """The first output's account, with the rest under `other_outputs`."""
    first, *others = (_account_json(model, each) for each in accounts)
    if accounts[0].explanation.output.scores:
        # It has no rules of its own, so those behind its scores stand in.
        first["rules"] = [rule for each in others for rule in each["rules"]]
    return first | {"other_outputs": others}


def _account_json(model: Model, account: Account) -> Json:
    explanation = account.explanation
    points = {"points": explanation.points} if model.gives_probabilities(explanation.output) else {}
    return {
        "output": explanation.output.name,
        "prediction": explanation.prediction,
        "status": explanation.status_text,
        "scores": explanation.scores,
        "baseline": explanation.baselines,
        **points,
        "inputs": [_reading_json(each) for each in explanation.readings],
        "rules": [_effect_json(explanation, each) for each in explanation.effects],
        "open_rules": [rule_json(link.rule) for link in explanation.open_links],
        "nearest_rules": [
            rule_json(miss.link.rule) | {"failed": [condition_text(part) for part in miss.failed]}
            for miss in account.near_misses
        ],
        "settled_by": [
            {"input": each.name, "share": each.share, "stretches": [*map(asdict, each.stretches)]}
            for each in account.settlers
        ],
        "goal": account.goal,
        "changes": [asdict(change) for change in account.changes],
    }


def _reading_json(reading: InputReading) -> Json:
    return {
        "name": reading.input.name,
        "cell": reading.cell,
        "value": reading.value,
        "degrees": reading.degrees,
    }


def _effect_json(explanation: Explanation, effect: Effect) -> Json:
    conclusion, tests = effect.link.conclusion, explanation.tests(effect.link)
    return rule_json(effect.link.rule) | {
        "output": conclusion.output,
        "conclusion": conclusion.value if isinstance(conclusion.value, str) else effect.value,
        "weight": conclusion.weight,
        "strength": effect.strength,
        "contribution": effect.contribution,
        "share": effect.share,
        "conditions": [
            {"text": condition_text(atom), "degree": None if math.isnan(degree) else degree}
            for atom, degree in tests.items()
        ],
    }


def model_json(model: Model, importance: dict[str, dict[str, float]]) -> Json:
    """The whole model in words. `importance` holds each input's share, by output."""
    return {
        "size": size_of(model),
        "inputs": [_variable_json(each) for each in model.inputs],
        "outputs": [
            _variable_json(each)
            | {"summary": " ".join(output_sentences(model, each)), "importance": importance.get(each.name)}
            for each in model.outputs
        ],
        "rules": [rule_json(rule) | {"sentence": rule_sentence(model, rule)} for rule in model.rules],
    }


def _variable_json(variable: Variable) -> Json:
    terms = {term.name: shape_text(term.shape) for term in variable.terms}
    return {"name": variable.name, "range": variable.range, "values": variable.listed, "terms": terms}
