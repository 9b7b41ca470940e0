"""What differs between two models, by meaning: order, layout, spelling and comments are no difference."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import fields

from fuzzcli.analysis.condition_keys import linear_key
from fuzzcli.analysis.diffing.changes import Change
from fuzzcli.analysis.diffing.rules import Renames, rule_changes
from fuzzcli.language.phrases import label_text, linear_text, name_text, quoted, shape_text, value_text
from fuzzcli.language.printer import expectation_text
from fuzzcli.model.labels import label_key, number_text
from fuzzcli.model.model import Model
from fuzzcli.model.norms import Operator
from fuzzcli.model.shapes import Shape, partition
from fuzzcli.model.statements import Expectation, Input, Output, Term
from fuzzcli.model.wording import line_of

Facts = dict[str, tuple[Hashable, str]]
"""By what it is about: a fact's meaning, and its text."""

_CORNER_DEGREES = {"triangle": (0, 1, 0), "trapezoid": (0, 1, 1, 0), "rising": (0, 1), "falling": (1, 0)}
_AREA_OPTIONS = ("implication", "samples", "grid")


def diff_models(old: Model, new: Model) -> list[Change]:
    """Declarations and terms in the order of the files, then rules, then expectations."""
    changes: list[Change] = []
    renames: Renames = {}
    for name in dict.fromkeys((*new.variables, *old.variables)):
        before, after = old.variables.get(name), new.variables.get(name)
        if before is not None and after is not None and type(before) is type(after):
            changes += _fact_changes(before, after, _facts(old, before), _facts(new, after))
            changes += _moved_partition(before, after) or _term_changes(
                name, before.terms, after.terms, renames
            )
            continue
        if before is not None:
            changes.append(Change("removed", _role(before), name, _summary(before), None, line_of(before)))
        if after is not None:
            changes.append(Change("added", _role(after), name, None, _summary(after), None, line_of(after)))
    return [*changes, *rule_changes(old, new, renames), *_expectation_changes(old, new)]


def _role(variable: Input | Output) -> str:
    return type(variable).__name__.lower()


def _summary(variable: Input | Output) -> str:
    terms = (f"{label_text(term.name)} = {shape_text(term.shape)}" for term in variable.terms)
    return ", ".join([*map(label_text, variable.listed), *terms])


def _labels(labels: tuple[str, ...]) -> tuple[Hashable, str]:
    return frozenset(map(label_key, labels)), ", ".join(map(label_text, labels))


def _value(value: object) -> tuple[Hashable, str]:
    if isinstance(value, Operator):
        # Where an OR is meant, `min` is another name for `max`.
        return value._replace(name="min") if value.name == "max" else value, str(value)
    if isinstance(value, str | float | int):
        return label_key(value_text(value)), value_text(value)
    return None, ""


def _facts(model: Model, variable: Input | Output) -> Facts:
    ends = " TO ".join(map(number_text, variable.range or ())) + " CLAMPED" * variable.clamped
    facts: Facts = {"FROM": (label_key(variable.header), quoted(variable.header)), "RANGE": (ends, ends)}
    if isinstance(variable, Input):
        listed = {"CATEGORIES": _labels(variable.categories), "MISSING WHEN": _labels(variable.missing_when)}
        return facts | listed | {"FILL": _value(variable.fill)}
    facts |= {"CLASSES": _labels(variable.classes), "DEFAULT": _value(variable.default)}
    facts["HIDDEN"] = variable.hidden, "yes" if variable.hidden else "no"
    for label, linear in zip(variable.classes, variable.scores, strict=False):
        facts[f"score of {label_key(label)}"] = linear_key(linear), linear_text(linear)
    options, kind = model.options(variable), model.kind(variable)
    unused = {"mamdani": (), "sugeno": (*_AREA_OPTIONS, "combine")}.get(kind, (*_AREA_OPTIONS, "defuzzify"))
    used = (each.name for each in fields(options) if each.name not in unused)
    return facts | {name.rstrip("_"): _value(getattr(options, name)) for name in used}


def _fact_changes(old: Input | Output, new: Input | Output, before: Facts, after: Facts) -> Iterator[Change]:
    for aspect in dict.fromkeys((*after, *before)):
        (was, old_text), (now, new_text) = before.get(aspect, (None, "")), after.get(aspect, (None, ""))
        if was != now:
            texts = old_text or "none", new_text or "none"
            yield Change("changed", _role(new), new.name, *texts, line_of(old), line_of(new), aspect)


def _shape_key(shape: Shape) -> Hashable:
    """Straight-edged shapes are compared by their corners, whatever they are called."""
    if shape.name == "points":
        corners = zip(shape.arguments[::2], shape.arguments[1::2], strict=True)
    elif shape.name in _CORNER_DEGREES:
        corners = zip(shape.arguments, _CORNER_DEGREES[shape.name], strict=True)
    else:
        return shape
    return tuple(dict.fromkeys((x, y * shape.height) for x, y in corners))


def _peaks(terms: tuple[Term, ...]) -> list[float]:
    """The peaks of terms that are written as one partition; otherwise none."""
    if len(terms) < 2 or not all(term.joined for term in terms[1:]):
        return []
    peaks = [term.shape.peak for term in terms]
    return peaks if partition(peaks) == tuple(term.shape for term in terms) else []


def _moved_partition(old: Input | Output, new: Input | Output) -> list[Change]:
    """One change for all of a partition's terms, if only its peaks differ."""
    peaks, names = [], []
    for variable in (old, new):
        peaks.append(", ".join(map(number_text, _peaks(variable.terms))))
        names.append([(term.name, term.locked) for term in variable.terms])
    if not all(peaks) or peaks[0] == peaks[1] or names[0] != names[1]:
        return []
    label = f"{name_text(new.name)} IS {', '.join(map(label_text, new.labels))}"
    was, now = (f"partition({each})" for each in peaks)
    return [Change("changed", "term", label, was, now, line_of(old.terms[0]), line_of(new.terms[0]), "shape")]


def _term_changes(name: str, old: tuple[Term, ...], new: tuple[Term, ...], renames: Renames) -> list[Change]:
    """A term that goes while another of the same shape comes is put in `renames`."""

    def change(before: Term | None, after: Term | None, aspect: str, text: Callable[[Term], str]) -> Change:
        term = after or before
        assert term is not None
        kind = "added" if before is None else "removed" if after is None else "changed"
        was, now = (None if each is None else text(each) for each in (before, after))
        label = f"{name_text(name)} IS {label_text(term.name)}"
        return Change(kind, "term", label, was, now, line_of(before), line_of(after), aspect)

    def shape(term: Term) -> str:
        return shape_text(term.shape)

    waiting, kept, changes = {term.name: term for term in old}, {term.name for term in new}, []
    for after in new:
        gone = (each for each in waiting.values() if each.name not in kept)
        twin = next((each for each in gone if _shape_key(each.shape) == _shape_key(after.shape)), None)
        before = waiting.pop(after.name if after.name in waiting or twin is None else twin.name, None)
        if before is None or _shape_key(before.shape) != _shape_key(after.shape):
            changes.append(change(before, after, "shape" if before else "", shape))
        elif before.name != after.name:
            renames[name, before.name] = after.name
            changes.append(change(before, after, "name", lambda term: label_text(term.name)))
        if before is not None and before.locked != after.locked:
            changes.append(change(before, after, "LOCKED", lambda term: "yes" if term.locked else "no"))
    return [*changes, *(change(before, None, "", shape) for before in waiting.values())]


def _expectation_changes(old: Model, new: Model) -> Iterator[Change]:
    def key(each: Expectation) -> Hashable:
        cells = frozenset((name, label_key(cell)) for name, cell in each.given if cell is not None)
        return each.output, _value(each.value)[0], each.within, cells

    before, after = ({key(each): each for each in model.expectations} for model in (old, new))
    for each in (each for found, each in before.items() if found not in after):
        yield Change("removed", "expectation", "", expectation_text(each), None, line_of(each))
    for each in (each for found, each in after.items() if found not in before):
        yield Change("added", "expectation", "", None, expectation_text(each), None, line_of(each))
