"""What a user can ask of `kwan-cai`."""

from dataclasses import dataclass

from fuzzcli.learn.method import option
from fuzzcli.learn.tuning.options import TuningOptions

EINSTEIN = "einstein"


@dataclass(frozen=True)
class KwanCaiOptions(TuningOptions):
    terms: int = option(3, "Terms per input.", least=2, most=9)
