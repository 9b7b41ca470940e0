"""What the other formats call each shape and operator. Readers and writers use the same tables."""

from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar

from fuzzcli.model.diagnostics import Span, error, suggest
from fuzzcli.model.norms import Operator
from fuzzcli.model.options import MAX, MIN, PRODUCT, SUM

Meaning = TypeVar("Meaning")


class Words(Generic[Meaning]):
    """One format's words for one concept. Any letter case is read; a meaning's first word is written."""

    def __init__(self, concept: str, spellings: Mapping[Meaning, str]) -> None:
        self.concept = concept
        self.spellings = {meaning: words.split() for meaning, words in spellings.items() if words}
        self._meanings = {word.lower(): key for key, words in self.spellings.items() for word in words}

    def __contains__(self, word: str) -> bool:
        return word.lower() in self._meanings

    def read(self, word: str, span: Span) -> Meaning:
        if word not in self:
            advice = suggest(word, (words[0] for words in self.spellings.values()))
            raise error("unsupported", f'"{word}" is not a known {self.concept}', advice, span=span)
        return self._meanings[word.lower()]

    def write(self, meaning: Meaning) -> str | None:
        return self.spellings[meaning][0] if meaning in self.spellings else None


class Form(NamedTuple):
    """A shape as a format writes it."""

    shape: str
    order: tuple[int, ...] = ()
    """Which of our arguments stands at each place; empty for any number of points."""


# Shape, then its word and order of arguments in FLL, in .fis and in jFuzzyLogic's FCL.
# `ramp`, `step` and `half_cosine` are not shapes of ours: see foreign_shapes.py.
_SHAPES = (
    ("triangle", "Triangle 012", "trimf 012", "TRIAN 012"),
    ("trapezoid", "Trapezoid 0123", "trapmf 0123", "TRAPE 0123"),
    ("rising", "", "linsmf 01", ""),
    ("falling", "", "linzmf 01", ""),
    ("ramp", "Ramp 01", "rampmf 01", ""),
    ("step", "Binary 01", "binarymf 01", ""),
    ("rectangle", "Rectangle 01", "rectmf 01", ""),
    ("points", "Discrete ", "discretemf ", ""),
    ("gaussian", "Gaussian 01", "gaussmf 10", "GAUSS 01"),
    ("gaussian_pair", "GaussianProduct 0123", "gauss2mf 1032", "GAUSS2 0123"),
    ("bell", "Bell 012", "gbellmf 120", "GBELL 120"),
    ("sigmoid", "Sigmoid 01", "sigmf 10", "SIGM 10"),
    ("sigmoid_product", "SigmoidProduct 0132", "psigmf 1032", ""),
    ("sigmoid_distance", "SigmoidDifference 0132", "dsigmf 1032", ""),
    ("sigmoid_difference", "", "", "DSIGM 1032"),
    ("s_curve", "SShape 01", "smf 01", ""),
    ("z_curve", "ZShape 01", "zmf 01", ""),
    ("pi_curve", "PiShape 0123", "pimf 0123", ""),
    ("cosine", "Cosine 01", "cosinemf 01", ""),
    ("half_cosine", "", "", "COSINE 10"),
    ("spike", "Spike 01", "spikemf 01", ""),
    ("concave", "Concave 01", "concavemf 01", ""),
    ("arc", "Arc 01", "", ""),
    ("semi_ellipse", "SemiEllipse 01", "", ""),
)
FUZZYLITE_FIS_SHAPES = frozenset(
    ("rampmf", "binarymf", "rectmf", "discretemf", "cosinemf", "spikemf", "concavemf")
)
"""The words in a `.fis` file that MATLAB and Octave do not know."""

_ANDS = (
    (MIN, "Minimum", "min minimum", "MIN"),
    (PRODUCT, "AlgebraicProduct", "prod algebraic_product product", "PROD"),
    (Operator("lukasiewicz"), "BoundedDifference", "bounded_difference", "BDIF"),
    (Operator("drastic"), "DrasticProduct", "drastic_product", "DMIN DPROD"),
    (Operator("einstein"), "EinsteinProduct", "einstein_product", "EPROD"),
    (Operator("hamacher"), "HamacherProduct", "hamacher_product", "HAMACHER HPROD"),
    (Operator("nilpotent"), "NilpotentMinimum", "nilpotent_minimum", "NIPMIN NMIN"),
)

# Both fuzzylite and jFuzzyLogic normalise a sum pair by pair, which makes it the bounded sum.
_ORS = (
    (MAX, "Maximum", "max maximum", "MAX"),
    (PRODUCT, "AlgebraicSum", "probor algebraic_sum", "ASUM PROBOR"),
    (Operator("lukasiewicz"), "BoundedSum NormalizedSum", "bounded_sum normalized_sum", "BSUM NSUM"),
    (Operator("drastic"), "DrasticSum", "drastic_sum", "DMAX DSUM"),
    (Operator("einstein"), "EinsteinSum", "einstein_sum", "EINSTEIN ESUM"),
    (Operator("hamacher"), "HamacherSum", "hamacher_sum", "HSUM"),
    (Operator("nilpotent"), "NilpotentMaximum", "nilpotent_maximum", "NIPMAX NMAX"),
)
_SUM = (SUM, "UnboundedSum", "sum", "SUM")

_DEFUZZIFIERS = (
    ("centroid", "Centroid", "centroid", "COG"),
    ("bisector", "Bisector", "bisector", "COA"),
    ("mom", "MeanOfMaximum", "mom", "MM MOM"),
    ("som", "SmallestOfMaximum", "som", "LM"),
    ("lom", "LargestOfMaximum", "lom", "RM"),
    ("average", "WeightedAverage", "wtaver", "COGS COGF"),
    ("sum", "WeightedSum", "wtsum", "COGSS"),
)

HEDGE_WORDS = Words(
    "hedge",
    {"not": "not", "very": "very", "somewhat": "somewhat", "extremely": "extremely", "vaguely": "seldom"},
)
FIS_HEDGES: dict[int, tuple[str, ...]] = {
    0: (),
    1: ("vaguely",),
    5: ("somewhat",),
    20: ("very",),
    30: ("extremely",),
    40: ("very", "very"),
}
"""By the hundredths that follow a term's number in a rule."""


class Vocabulary:
    def __init__(self, column: int) -> None:
        def words(concept: str, *rows: tuple[Meaning, str, str, str]) -> Words[Meaning]:
            return Words(concept, {meaning: spellings[column] for meaning, *spellings in rows})

        forms = ((shape, *spellings[column].partition(" ")) for shape, *spellings in _SHAPES)
        self.shapes = Words("shape", {Form(shape, tuple(map(int, at))): word for shape, word, _, at in forms})
        self.ands = words("AND operator", *_ANDS)
        self.ors = words("OR operator", *_ORS)
        self.combines = words("way to combine rules", *_ORS, _SUM)
        self.defuzzifiers = words("defuzzifier", *_DEFUZZIFIERS)


FLL, FIS, FCL = Vocabulary(0), Vocabulary(1), Vocabulary(2)
