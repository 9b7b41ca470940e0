"""Finding a model's inputs and outputs: by what a user calls them, and by what rests on what."""

from collections.abc import Iterable
from typing import TypeVar

from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output, Variable

Named = TypeVar("Named", bound=Variable)


def find_variable(variables: Iterable[Named], name: str) -> Named | None:
    """The one of this name or header, whatever its letter case and spaces. The closest spelling wins."""
    key = label_key(name)
    matches = [each for each in variables if key in (label_key(each.name), label_key(each.header))]
    return min(matches, key=lambda each: (each.name != name, label_key(each.name) != key), default=None)


def pick_output(model: Model, name: str | None = None) -> Output:
    """The output of this name or header, or else the only one that the model shows."""
    if name is None:
        if len(model.visible_outputs) == 1:
            return model.visible_outputs[0]
        names = ", ".join(output.name for output in model.visible_outputs or model.outputs)
        raise error("which-output", "the model has several outputs", f"pick one with --for: {names}")
    if (output := find_variable(model.outputs, name)) is None:
        advice = suggest(name, (output.name for output in model.outputs))
        raise error("unknown-output", f'the model has no output "{name}"', advice)
    return output


def output_for(model: Model, header: str | None) -> Output:
    """The output that a column of labels is named after, or else the only one."""
    return (find_variable(model.outputs, header) if header else None) or pick_output(model)


def asked_outputs(model: Model, name: str | None) -> tuple[Output, ...]:
    return model.visible_outputs if name is None else (pick_output(model, name),)


def inputs_behind(model: Model, name: str) -> list[str]:
    """The inputs that an output reads, directly or through other outputs, in the order of the file."""
    behind = outputs_behind(model, name)
    read = {each for output in model.outputs if output.name in behind for each in model.reads(output)}
    return [each.name for each in model.inputs if each.name in read]


def outputs_behind(model: Model, name: str) -> list[str]:
    """An output and the outputs that it reads, directly or not, each after its readers."""
    behind = {name}
    order = model.evaluation_order()[::-1]
    for output in order:
        if output.name in behind:
            behind.update(model.reads(output))
    return [output.name for output in order if output.name in behind]
