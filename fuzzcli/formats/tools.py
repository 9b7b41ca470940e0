"""The habits of the programs that other formats come from, as options that a rule file can show."""

from dataclasses import dataclass, replace

from fuzzcli.model.options import Options


@dataclass(frozen=True)
class Tool:
    name: str
    habits: Options


MATLAB = Tool("MATLAB", Options(samples=101, grid="ends"))
OCTAVE = Tool("Octave", Options(samples=101, grid="trapezoids"))
JFUZZYLOGIC = Tool("jFuzzyLogic", Options(samples=1000, grid="left"))
FUZZYLITE = Tool(
    "fuzzylite", Options(samples=100, grid="midpoints", extremely="contrast", hedge="strength", cutoff=1e-6)
)
FUZZYLITE_8 = Tool("fuzzylite 8", replace(FUZZYLITE.habits, samples=1000, cutoff=None))
