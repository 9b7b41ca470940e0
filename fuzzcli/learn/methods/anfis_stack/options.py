"""What a user can ask of `anfis-stack`."""

from dataclasses import dataclass

from fuzzcli.learn.method import option
from fuzzcli.learn.methods.anfis.options import AnfisOptions
from fuzzcli.model.diagnostics import error

RULES_PER_NETWORK = 4


@dataclass(frozen=True)
class StackOptions(AnfisOptions):
    max_inputs: int = option(40, "The most inputs or categories in a rule's equation.", least=1)


def rules_per_network(options: StackOptions, networks: int) -> int | None:
    if options.max_rules is None:
        asked = options.terms or options.radius or options.structure == "grid"
        return None if asked else RULES_PER_NETWORK
    if options.max_rules < networks:
        message = f"this stack has {networks} networks, so it needs more than {options.max_rules} rules"
        advice = f"raise --max-rules to at least {networks}, or use --method anfis"
        raise error("too-few-rules", message, advice)
    return options.max_rules // networks
