"""What would settle or change a case's answer, for the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from fuzzcli.analysis.explaining.accounts import Account
from fuzzcli.analysis.explaining.settling import Stretch
from fuzzcli.analysis.sentences import answer_text, cell_text
from fuzzcli.cli.views.grid import grid
from fuzzcli.engine.inference import Status
from fuzzcli.model.wording import listed, rounded_text


def settling_blocks(account: Account) -> Iterator[RenderableType]:
    explanation = account.explanation
    if not account.asked or explanation.status != Status.MISSING:
        return
    if not account.settlers:
        unknown = listed(explanation.lacking)
        yield f"No single value would settle {explanation.output.name}. It needs several of {unknown}."
        return
    table = grid("", "")
    for settler in account.settlers:
        table.add_row(settler.name, "\n".join(map(_stretch_text, settler.stretches)))
    yield Group(Text(f"One more value could settle {explanation.output.name}:", style="bold"), table)


def _stretch_text(stretch: Stretch) -> str:
    values = " to ".join(dict.fromkeys(map(cell_text, (stretch.first, stretch.last))))
    if isinstance(stretch.answer, tuple):
        return f"{values} → {' to '.join(dict.fromkeys(rounded_text(each, 4) for each in stretch.answer))}"
    return f"{values} → {answer_text(stretch.answer)}"


def change_blocks(account: Account) -> Iterator[RenderableType]:
    explanation, name = account.explanation, account.explanation.output.name
    if account.goal is None:
        return
    if not account.changes:
        yield f"No change was found that makes {name} {account.goal}."
        return
    if not account.changes[0].values:
        yield f"{name} is already {account.goal}."
        return
    before = {
        each.input.name: "empty" if each.value is None else cell_text(each.value)
        for each in explanation.readings
    }
    table = grid("", "")
    for change in account.changes:
        moves = (f"{each} from {before[each]} to {cell_text(value)}" for each, value in change.values.items())
        table.add_row(listed(list(moves)), f"→ {answer_text(change.prediction)}")
    yield Group(Text(f"The smallest changes found that make {name} {account.goal}:", style="bold"), table)
