"""NEFCLASS from a person's file."""

from dataclasses import replace
from itertools import islice

from fuzzcli.learn.adjusting.editing import with_asked_tnorm
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Progress
from fuzzcli.learn.methods.nefclass.creation import Grid, covering, ranked
from fuzzcli.learn.methods.nefclass.fitting import limits_for, refined
from fuzzcli.learn.methods.nefclass.options import NefclassOptions
from fuzzcli.learn.methods.nefclass.pruning import pruned
from fuzzcli.learn.methods.nefclass.rows import degrees_of, sample
from fuzzcli.model.diagnostics import error
from fuzzcli.model.model import Model

ADDED = " added by nefclass"


def refit(start: Model, whole: Dataset, options: NefclassOptions, progress: Progress) -> Fitted:
    """Keeps the file's rules, weights and operators and moves its terms, unless asked for more."""
    if start.kind(whole.output_in(start)) != "class":
        message = f'nefclass trains rules that conclude classes, and "{whole.output.name}" has SCORES'
        raise error("cannot-refit", message, "leave --method out")
    if options.terms:
        raise error("unused-option", "--terms does not go with --from, where the file gives the terms")
    if not options.prune and (options.max_conditions or (options.max_rules and not options.add_rules)):
        raise error("unused-option", "with --from, a limit on rules or conditions needs --prune")
    data = sample(whole, options.seed)
    model = with_asked_tnorm(start, options.tnorm)
    if options.add_rules:
        model = _with_added_rules(model, data, options)
    model = pruned(model, data, limits_for(options, data)) if options.prune else model
    return refined(model, data, options, bool(options.prune), anchored=True)


def _with_added_rules(model: Model, data: Dataset, options: NefclassOptions) -> Model:
    conditions = [link.rule.condition for link in model.links(data.output_in(model))]
    waiting = degrees_of(conditions, model, data).sum(axis=0) == 0
    inputs = [each for each in model.inputs if each.labels and data.table.find(each.header) is not None]
    if not (inputs and waiting.any()):
        return model
    proposals = ranked(Grid.of(inputs, model, data).proposals(waiting), options.selection)
    most = None if options.prune else options.max_rules
    room = None if most is None else max(0, most - len(model.rules))
    added = (replace(each.rule, remark=ADDED) for each in islice(covering(proposals, data, waiting), room))
    return replace(model, rules=(*model.rules, *added))
