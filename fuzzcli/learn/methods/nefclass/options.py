"""What a user can ask of `nefclass`."""

from dataclasses import dataclass

from fuzzcli.learn.method import MethodOptions, option


@dataclass(frozen=True)
class NefclassOptions(MethodOptions):
    max_rules: int | None = option(None, "The most rules; by default the data choose.", least=1)
    max_conditions: int | None = option(None, "The most conditions in one rule; by default any.", least=1)
    terms: int | None = option(
        None, "Terms for each input; by default the better of 2 and 3.", least=2, most=15
    )
    selection: str = option(
        "best-per-class",
        "Which of the proposed rules to keep.",
        choices=("simple", "best", "best-per-class"),
    )
    tnorm: str | None = option(None, "The AND of the rules; by default min.")
    epochs: int = option(100, "The most passes that move the terms.", least=0)
    learning_rate: float = option(0.5, "How far a term moves for a given error.", least=0, most=10)
    prune: bool | None = option(None, "Drop inputs, rules, conditions and terms; on unless --from is given.")
    price: float | None = option(
        None,
        "The share of rows that a condition must put right to survive pruning; by default 0.08/√rows.",
        least=0,
        most=1,
    )
    add_rules: bool = option(False, "With --from, make a rule where none covers a row.")
