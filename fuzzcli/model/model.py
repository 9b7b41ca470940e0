"""The Model: everything that a rule file says."""

from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Literal, NamedTuple

from fuzzcli.model.conditions import atoms
from fuzzcli.model.norms import Operator
from fuzzcli.model.options import MAX, MIN, POINTS, SUM, WEIGHTED_DEFUZZIFIERS, Options, Resolved
from fuzzcli.model.statements import Baseline, Conclusion, Expectation, Input, Linear, Output, Rule, Setting

OutputKind = Literal["class", "scores", "mamdani", "sugeno"]


class Link(NamedTuple):
    """One conclusion of one rule."""

    position: int
    """The rule's index in `Model.rules`."""
    rule: Rule
    conclusion: Conclusion


@dataclass(frozen=True)
class Model:
    inputs: tuple[Input, ...]
    outputs: tuple[Output, ...]
    rules: tuple[Rule, ...]
    baselines: tuple[Baseline, ...] = ()
    settings: tuple[Setting, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    header: tuple[str, ...] = ()
    """The comment lines that open the file."""
    footer: tuple[str, ...] = ()
    """The comment lines after the last statement."""
    order: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """The field that holds each statement, as they stood in the file, so that printing keeps the order."""

    def __post_init__(self) -> None:
        pointed = {
            each.name
            for each in self.outputs
            if each.classes and self.written_options(each).combine == POINTS
        }

        def is_stale(each: Conclusion) -> bool:
            return each.one_point != (each.weight == 1 and each.output in pointed)

        def marked(each: Conclusion) -> Conclusion:
            return replace(each, one_point=not each.one_point) if is_stale(each) else each

        rules = (
            replace(rule, conclusions=tuple(map(marked, rule.conclusions)))
            if any(map(is_stale, rule.conclusions))
            else rule
            for rule in self.rules
        )
        baselines = (replace(each, conclusion=marked(each.conclusion)) for each in self.baselines)
        object.__setattr__(self, "rules", tuple(rules))
        object.__setattr__(self, "baselines", tuple(baselines))

    @cached_property
    def variables(self) -> dict[str, Input | Output]:
        declared: tuple[Input | Output, ...] = (*self.inputs, *self.outputs)
        return {variable.name: variable for variable in declared}

    @property
    def visible_outputs(self) -> tuple[Output, ...]:
        return tuple(output for output in self.outputs if not output.hidden)

    @property
    def condition_count(self) -> int:
        return sum(1 for rule in self.rules for _ in atoms(rule.condition))

    @cached_property
    def _links(self) -> dict[str, list[Link]]:
        links: dict[str, list[Link]] = {}
        for position, rule in enumerate(self.rules):
            for conclusion in rule.conclusions:
                links.setdefault(conclusion.output, []).append(Link(position, rule, conclusion))
        return links

    def links(self, output: Output) -> tuple[Link, ...]:
        """The conclusions about an output, in file order."""
        return tuple(self._links.get(output.name, ()))

    def baselines_of(self, output: Output) -> tuple[Conclusion, ...]:
        return tuple(self._baselines.get(output.name, ()))

    @cached_property
    def _baselines(self) -> dict[str, list[Conclusion]]:
        baselines: dict[str, list[Conclusion]] = {}
        for each in self.baselines:
            baselines.setdefault(each.conclusion.output, []).append(each.conclusion)
        return baselines

    def expressions(self, output: Output) -> list[Linear]:
        """Every linear expression that an output is computed from."""
        conclusions = (*(link.conclusion for link in self.links(output)), *self.baselines_of(output))
        return [*output.scores, *(each.value for each in conclusions if isinstance(each.value, Linear))]

    def reads(self, output: Output) -> list[str]:
        """The inputs and other outputs that an output reads directly."""
        summed = (part.variable for linear in self.expressions(output) for part in linear.parts)
        return list(dict.fromkeys((*self._tested.get(output.name, ()), *summed)))

    @cached_property
    def _tested(self) -> dict[str, dict[str, None]]:
        return {
            name: dict.fromkeys(atom.variable for link in links for atom in atoms(link.rule.condition))
            for name, links in self._links.items()
        }

    @cached_property
    def read_inputs(self) -> tuple[Input, ...]:
        """The inputs that some output reads. A table needs no column for the others."""
        read = {name for output in self.outputs for name in self.reads(output)}
        return tuple(each for each in self.inputs if each.name in read)

    @cached_property
    def read_headers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.header for each in self.read_inputs))

    def evaluation_order(self) -> list[Output]:
        """The outputs, each after those that it reads. Raises graphlib.CycleError for a cycle."""
        from graphlib import TopologicalSorter

        outputs = {output.name: output for output in self.outputs}
        reads = {
            name: [read for read in self.reads(each) if read in outputs] for name, each in outputs.items()
        }
        return [outputs[name] for name in TopologicalSorter(reads).static_order()]

    def kind(self, output: Output) -> OutputKind:
        if output.classes:
            return "scores" if output.scores else "class"
        return "sugeno" if self.expressions(output) or not output.terms else "mamdani"

    def written_options(self, output: Output) -> Options:
        """An output's `USING` over the file's `SET`."""
        return output.options.over(self._file_options)

    @cached_property
    def _file_options(self) -> Options:
        return reduce(Options.over, (setting.options for setting in self.settings), Options())

    def options(self, output: Output) -> Resolved:
        given = self.written_options(output).given()
        kind = self.kind(output)
        given.setdefault("and_", MIN)
        given.setdefault("or_", MAX if given["and_"] == MIN else given["and_"])
        if kind == "sugeno" and given.get("defuzzify") not in WEIGHTED_DEFUZZIFIERS:
            given["defuzzify"] = "average"
        if not output.classes and given.get("combine") == POINTS:
            del given["combine"]
        weighted = given.get("defuzzify") in WEIGHTED_DEFUZZIFIERS
        given.setdefault("combine", given["or_"] if output.classes else SUM if weighted else MAX)
        return Resolved(**given)

    def gives_probabilities(self, output: Output) -> bool:
        return self.kind(output) == "class" and self.options(output).combine == POINTS

    def with_tnorm(self, operator: Operator) -> "Model":
        """The model with this `and`, its dual as `or`, and so as any `combine` that follows the `or`."""

        def cleared(options: Options) -> Options:
            return replace(options, and_=None, or_=None)

        first, *rest = self.settings or (Setting(Options()),)
        rest = [replace(each, options=cleared(each.options)) for each in rest]
        emptied = (each for each in rest if not each.options.given())
        orphans = (text for each in emptied for text in (*each.comments, each.remark) if text is not None)
        options = replace(first.options, and_=operator, or_=None)
        first = replace(first, options=options, comments=(*first.comments, *orphans))
        settings = (first, *(each for each in rest if each.options.given()))
        outputs = tuple(replace(output, options=cleared(output.options)) for output in self.outputs)
        return replace(self, settings=settings, outputs=outputs)
