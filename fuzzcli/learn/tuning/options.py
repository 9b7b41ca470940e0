"""What `fuzz train --from` can be asked."""

from dataclasses import dataclass

from fuzzcli.learn.method import MethodOptions, option
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.model.diagnostics import error
from fuzzcli.model.model import Model

PARTS = ("terms", "weights", "threshold")


@dataclass(frozen=True)
class TuningOptions(MethodOptions):
    tune: tuple[str, ...] = option((), "Which numbers of the file may change; all by default.", choices=PARTS)
    add_rules: bool = option(False, "Add marked rules for what the file's rules miss.")
    prune: bool = option(False, "Remove the rules and conditions that the data can do without.")
    max_rules: int | None = option(None, "The most rules.", least=1)
    max_conditions: int = option(4, "The most conditions in a new rule.", least=1)
    epochs: int = option(150, "Rounds of training.", least=0, most=1_000_000)
    stiffness: float = option(1.0, "How firmly numbers stay as written; 0 frees them.", least=0, most=1e6)
    tnorm: str | None = option(None, "The AND, with its dual as OR: product, einstein, yager(2), …")


def check_options(model: Model, cases: Cases, options: TuningOptions) -> None:
    output = cases.output
    if "threshold" in options.tune and (not output.classes or model.options(output).positive is None):
        advice = "name one with --positive CLASS" if output.classes else f"{output.name} is a number"
        raise error("no-positive", "--tune threshold needs a positive class", advice)
    if options.add_rules and model.kind(output) == "scores":
        message = f"--add-rules cannot add to {output.name}, which comes from SCORES and has no rules"
        raise error("cannot-add-rules", message)
    if options.max_rules is not None and options.max_rules < len(model.rules):
        message = f"the file has {len(model.rules)} rules, more than --max-rules {options.max_rules}"
        raise error("too-many-rules", message, "it only limits additions; --prune removes rules")
