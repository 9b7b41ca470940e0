"""A file is written whole or not at all."""

import errno
import os

import pytest

from fuzzcli.tables.parallel import map_in_order
from fuzzcli.tables.writing import atomic_file, write_text


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, failure):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(type(failure)), atomic_file(path) as file:
        file.write(b"new")
        file.flush()
        assert path.read_text() == "old"
        raise failure
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError) as failure:
        write_text(tmp_path / "absent" / "out.csv", "")
    assert failure.value.filename == str(tmp_path / "absent" / "out.csv")


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_links_and_permissions_survive(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    write_text(tmp_path / "link", "é\n")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_bytes() == "é\n".encode()
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_keep_the_order_and_read_only_a_little_ahead(threads):
    numbers = iter(range(100))
    squares = map_in_order(lambda number: number**2, numbers, threads)
    assert [next(squares) for _ in range(10)] == [number**2 for number in range(10)]
    assert next(numbers) <= 10 + threads
