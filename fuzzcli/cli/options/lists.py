"""Lists that are typed with spaces, as in `--set a=1 b=2` and `--tune terms weights`."""

from collections.abc import Sequence
from os.path import lexists
from typing import Any

from typer.core import TyperCommand


class ListsCommand(TyperCommand):
    """A word after a list's value joins the list, where it cannot be one of the command's arguments."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, _joined(args, self.params))


def _joined(words: Sequence[str], parameters: Sequence[Any]) -> list[str]:
    options = [each for each in parameters if each.param_type_name == "option"]
    valued = {name: each for each in options if not each.is_flag for name in each.opts}
    vacant, last, rest = len(parameters) - len(options), None, iter(words)
    joined: list[str] = []
    for word in rest:
        if word == "--":
            return [*joined, word, *rest]
        if word.startswith("-") and word != "-":
            last = valued.get(word.partition("=")[0])
            joined += [word, *([value] if word in valued and (value := next(rest, None)) is not None else [])]
        elif last is None or not _continues(last, word, vacant):
            last, vacant = None, vacant - 1
            joined.append(word)
        elif last.multiple:
            joined += [last.opts[0], word]
        else:
            joined[-1] += f",{word}"
    return joined


def _continues(option: Any, word: str, vacant: int) -> bool:
    metavar = option.metavar or ""
    is_list = option.multiple or metavar.endswith(",…")
    return bool(is_list and (vacant <= 0 or ("=" in metavar and "=" in word and not lexists(word))))
