"""What `fuzz train --from` can be asked."""

from dataclasses import dataclass

from fuzzcli.learn.method import MethodOptions, option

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
