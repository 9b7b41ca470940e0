"""What is known about the bundled datasets and rulesets."""

from pathlib import Path
from typing import Any

from fuzzcli.api.sources import load_model, load_table


def dataset_card(path: Path) -> dict[str, Any]:
    """The YAML card beside a bundled table, with the table's name and size."""
    import yaml

    table = load_table(path)
    card = yaml.safe_load(path.with_suffix(".yaml").read_text(encoding="utf-8"))
    return {"name": path.stem, **card, "rows": table.rows, "columns": list(table.columns)}


def ruleset_card(path: Path) -> dict[str, Any]:
    """A bundled rule file's name, opening comment and size."""
    model = load_model(path)
    return {
        "name": path.stem,
        "title": model.header[0].strip() if model.header else "",
        "rules": len(model.rules),
        "inputs": [each.name for each in model.inputs],
        "outputs": [each.name for each in model.visible_outputs],
    }
