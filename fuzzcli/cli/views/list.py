"""What `fuzz list` shows."""

from typing import Any

from fuzzcli.cli.console import NARROW_WIDTH, out
from fuzzcli.cli.views.grid import grid

Card = dict[str, Any]


def show_all(datasets: list[Card], rulesets: list[Card]) -> None:
    for kind, cards, size in (("dataset", datasets, "rows"), ("ruleset", rulesets, "rules")):
        table = grid(kind, size, "inputs", "about")
        table.columns[0].style = "bold"
        table.columns[0].min_width = max(len(card["name"]) for card in datasets + rulesets)
        for column in table.columns[1:3]:
            column.justify, column.min_width = "right", 5
        for card in cards:
            inputs = len(card["inputs"]) if "inputs" in card else len(card["columns"]) - 1
            table.add_row(card["name"], str(card[size]), str(inputs), card["title"])
        out.print(table, "", width=NARROW_WIDTH)
    out.print("Use a name in place of a file (fuzz train wdbc), or see more: fuzz list wdbc", style="dim")


def show_cards(datasets: list[Card], rulesets: list[Card]) -> None:
    named = [("dataset", card) for card in datasets] + [("ruleset", card) for card in rulesets]
    for number, (kind, card) in enumerate(named):
        table = grid("", "")
        table.columns[0].style = "dim"
        for key, value in card.items():
            text = ", ".join(map(str, value)) if isinstance(value, list) else str(value).strip()
            table.add_row(kind if key == "name" else key, text)
        out.print(*([""] if number else []), table, width=NARROW_WIDTH)
