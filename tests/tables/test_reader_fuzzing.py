"""Seeded fuzzing of the table reader. FUZZ_ROUNDS=5000 makes a long run."""

import csv
import gzip
import io
import os
import random
from contextlib import suppress

import pytest

from fuzzcli.api.sources import load_table
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.tables.options import Reading
from fuzzcli.tables.reader import open_table
from fuzzcli.tables.readers import delimited
from fuzzcli.tables.readers.regular import RegularReader

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "80"))
WORDS = ["yes", "none", "Zoë", "a, b", "a;b", 'say "hi"', "two\nlines", "x\r\ny", "x^", "=1+1", "12abc", "€5"]
SCRAPS = [*'",;\t\r\n\0 .-e1\ufeff', '""', "\r\n", "NA", "inf", "1,234", "x^", "é", "9" * 20, "1e999", "\x1c"]


def random_table(chance):
    """Its text, its encoding and what each cell means."""
    separator = chance.choice(",;\t")
    mark = "." if separator == "," else chance.choice(".,")
    wordiness = chance.choice([0, 0.05, 0.5])
    width = chance.randint(2, 5)

    def cell():
        if chance.random() < wordiness:
            return chance.choice([*WORDS, None])
        return chance.choice([float(chance.randint(-99, 99)), chance.uniform(-1, 1), chance.random() * 1e-9])

    def spelled(value):
        return (
            repr(value).replace(".", mark) if isinstance(value, float) else value or chance.choice(["", "NA"])
        )

    rows = [[row + 0.5, *(cell() for _ in range(width - 1))] for row in range(chance.randint(1, 40))]
    text = io.StringIO()
    newline = chance.choice(["\n", "\r\n", "\r"])
    quoting = csv.QUOTE_ALL if newline == "\r" else chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=separator, lineterminator=newline, quoting=quoting)
    writer.writerows([[f"c{at}" for at in range(width)], *([*map(spelled, row)] for row in rows)])
    return text.getvalue(), chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]), rows


def meanings(table):
    def meaning(column, row):
        is_word = column.codes is not None and column.codes[row] >= 0
        return column.text(row) if is_word else None if column.empty[row] else float(column.numbers[row])

    return [[meaning(column, row) for column in table.columns.values()] for row in range(table.rows)]


def damaged(text, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(SCRAPS) + text[at + chance.choice([0, 0, 1, 5]) :]
    return text


def test_what_the_csv_module_writes_is_read_back_whatever_the_block_size(tmp_path, monkeypatch):
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        text, encoding, rows = random_table(chance)
        monkeypatch.setattr(delimited, "BLOCK_BYTES", chance.choice([256, 1000, 1 << 20]))
        monkeypatch.setattr(delimited, "_BLOCK_ROWS", chance.choice([3, 1000]))
        (tmp_path / "t").write_bytes(chance.choice([bytes, gzip.compress])(text.encode(encoding)))
        assert meanings(load_table(tmp_path / "t")) == rows, seed


def outcome(path):
    try:
        with open_table(path) as file:
            return [
                row
                for table, block, _ in file.batches()
                for row in zip(
                    meanings(table),
                    table.lines,
                    block.records(),
                    block.frame().fill_null("").rows(),
                    strict=True,
                )
            ]
    except FuzzError as refusal:
        return str(refusal)


def test_damaged_text_reads_the_same_on_the_fast_path_as_on_the_careful_one(tmp_path, monkeypatch):
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        (tmp_path / "t").write_bytes(damaged(random_table(chance)[0], chance).encode())
        fast = outcome(tmp_path / "t")
        with monkeypatch.context() as patch:
            patch.setattr(RegularReader, "block", lambda *_: None)
            assert outcome(tmp_path / "t") == fast, seed


@pytest.mark.parametrize("suffix", [".csv", ".csv.gz", ".xlsx", ".parquet"])
def test_damaged_bytes_give_a_table_or_a_message(tmp_path, fuzz, suffix):
    path = tmp_path / f"iris{suffix}"
    fuzz("list", "iris", "-o", path)
    whole = path.read_bytes()
    for seed in range(ROUNDS // 4):
        chance = random.Random(seed)
        data = bytearray(whole[: chance.choice([None, None, chance.randrange(len(whole))])])
        # A changed byte in Parquet can make Polars ask for terabytes and abort, so those files are only cut.
        for _ in range(chance.randint(0, 3) if data and suffix != ".parquet" else 0):
            data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data)
        with suppress(FuzzError):
            table = load_table(path, Reading())
            assert {len(column.numbers) for column in table.columns.values()} == {table.rows}, seed


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_blank_rows_and_quoted_line_breaks_stay_on_the_fast_path(end):
    block = RegularReader(",", 2).block('1,"a\n\nb"\n\n,\n2,c\n3,"open\n'.replace("\n", end), 10)
    assert block.values() == [("1", f"a{end}{end}b"), ("2", "c")]
    assert (block.lines.tolist(), block.next_line, block.rest) == ([10, 15], 16, f'3,"open{end}')
