"""What a user can ask of an ANFIS."""

from dataclasses import dataclass

from fuzzcli.learn.method import MethodOptions, option

DEFAULT_RULES = 12
SHAPE_NAMES = ("bell", "gaussian", "triangle")


@dataclass(frozen=True)
class HybridOptions(MethodOptions):
    """What every ANFIS method takes."""

    max_rules: int | None = option(None, "The most rules; by default the data choose.", least=1)
    epochs: int = option(100, "The most passes that move the terms.", least=0)
    tnorm: str | None = option(None, "The t-norm for AND; product unless given.")
    shape: str = option("bell", "The shape of the terms.", choices=SHAPE_NAMES)
    order: int = option(1, "Rules conclude a linear equation (1) or a constant (0).", least=0, most=1)
    step: float = option(0.01, "The first step size; Jang's rule adapts it.", least=1e-9, most=1)
    ridge: float | None = option(None, "The least-squares penalty per row; estimated unless given.", least=0)
    validation: float = option(
        0.2, "The share of rows held out to find the best epoch; 0 runs every epoch.", least=0, most=0.5
    )
    max_inputs: int = option(12, "The most inputs or categories in a rule's equation.", least=1)


@dataclass(frozen=True)
class AnfisOptions(HybridOptions):
    structure: str = option("auto", "Where rules come from.", choices=("auto", "grid", "subtractive", "fcm"))
    terms: tuple[int, ...] | None = option(
        None, "Terms per input: one count for all, or one for each input in order.", least=1, most=50
    )
    radius: float | None = option(
        None,
        "Subtractive clustering's radius, as a share of each range; 0.5 unless given.",
        least=0.01,
        most=10,
    )
    max_conditions: int = option(5, "The most conditions in one rule, full grids apart.", least=1)
