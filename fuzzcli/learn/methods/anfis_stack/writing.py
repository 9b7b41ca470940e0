"""The networks as one chained rule file."""

from collections import defaultdict
from dataclasses import replace

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.methods.anfis.fitting import Trained
from fuzzcli.learn.methods.anfis.targets import outputs_of
from fuzzcli.learn.parts.building import assemble
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Rule, Term

EVIDENCE = "evidence"
_OWN_TERMS = (" Each class's network has terms of its own. fuzz: allow similar-terms, term-order",)


def write(data: Dataset, experts: list[Trained], combiner: Trained) -> Model:
    terms: defaultdict[str, list[Term]] = defaultdict(list)
    outputs, rules = [], []
    combiner_terms, combiner_rules = combiner.writer.terms(), combiner.writer.rules()
    for expert in experts:
        (output,) = expert.writer.targets.outputs
        stem = output.name.replace(f"_{EVIDENCE}", "")
        writer = replace(expert.writer, suffix=f"_for_{stem}" if len(experts) > 1 else "")
        for name, own in writer.terms().items():
            terms[name] += own
        outputs.append(replace(output, terms=tuple(combiner_terms.get(output.name, ()))))
        rules += _headed(writer.rules(), f" The network for {stem} against the rest.")
    rules += _headed(combiner_rules, " The network that weighs the evidence.")
    outputs += outputs_of(data, combiner.writer.targets)
    model = assemble(data, terms, outputs, rules, combiner.first.operator)
    return replace(model, header=_OWN_TERMS if len(experts) > 1 else ())


def _headed(rules: list[Rule], comment: str) -> list[Rule]:
    return [replace(rules[0], comments=(comment, *rules[0].comments)), *rules[1:]]
