"""What a user can ask of `mfrbf`."""

from dataclasses import dataclass

from fuzzcli.learn.method import MethodOptions, option


@dataclass(frozen=True)
class MfrbfOptions(MethodOptions):
    max_rules: int | None = option(None, "The most rules; by default the data choose.", least=1, most=1000)
    max_inputs: int = option(40, "The most inputs or categories that pass the correlation filter.", least=1)
    min_correlation: float = option(
        0.05, "Drop the inputs that correlate less than this with every class.", least=0, most=1
    )
    max_conditions: int = option(5, "The most conditions in one rule.", least=1)
    full_rules: bool = option(False, "Keep a condition on every input in every rule, as the paper does.")
    width: float | None = option(
        None,
        "How wide the words are: at 1 neighbours cross at ½. Estimated unless given.",
        least=0.2,
        most=20,
    )
