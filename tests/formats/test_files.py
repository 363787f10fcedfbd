import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from plycheck import formats
from plycheck.formats import parse_records, parse_tree, read_input, read_tree, save_tree
from plycheck.formats.files import located, read_file, write_file
from plycheck_spec.errors import InputError, LimitError

TREE = parse_tree("Ä=max(chance(1/3: 1, 2/3: -2), 3)")
RECORDS = parse_records("Ä=1/2(1/1(end), ...)")


@pytest.mark.parametrize(
    ("name", "start"),
    [("t.txt", "Ä=max"), ("tree (1)", "Ä=max"), ("t.JSON", "{"), ("t.Efg", "EFG 2 R")],
)
def test_the_suffix_chooses_the_format(tmp_path, name, start):
    path = tmp_path / name
    save_tree(TREE, path)
    assert read_file(path).startswith(start)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert read_tree(path) == read_tree(str(path)) == TREE


@pytest.mark.parametrize("format", ["notation", "json", "efg"])
def test_standard_input_is_told_by_its_first_token(monkeypatch, format):
    data = formats.write_tree(TREE, format).encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert read_input("-") == (TREE, None)


@pytest.mark.parametrize("name", ["r.txt", "r.json"])
def test_either_kind_of_tree_is_recognised(tmp_path, name):
    formats.save_records(RECORDS, tmp_path / name)
    assert read_input(tmp_path / name) == RECORDS


@pytest.mark.parametrize("text", ["g=1/2", '# a\n"x=(" = -0.5 / 2 (0/1)', "0,5/2(0/1; 0/1)"])
def test_records_are_recognised(text):
    assert read_input(text) == parse_records(text)


@pytest.mark.parametrize("text", ["5", "max@1/2(3)", "[1/2]", "# 1/2(\nmax(1)", "0..1/2"])
def test_game_trees_are_recognised(text):
    assert read_input(text).tree == parse_tree(text)


def test_each_reader_names_the_other():
    assert read_tree(TREE) is TREE
    with pytest.raises(InputError, match="plycheck uct"):
        read_tree(RECORDS)
    with pytest.raises(InputError, match="plycheck solve"):
        formats.read_records(formats.write_tree(TREE, "efg"))


@pytest.mark.parametrize("word", ["X", "fai8-ex99", "trees/week1", "3.txt", "tree (1).json"])
def test_a_bare_word_is_no_tree(word):
    with pytest.raises(InputError, match="is no file or problem id"):
        read_tree(word)


def test_long_notation_is_not_taken_for_a_file_name():
    assert len(read_tree(f"max({'1, ' * 5000})")) == 5001


def test_files_that_cannot_be_read(tmp_path):
    (tmp_path / "wide.txt").write_text("max(1)", encoding="utf-16")
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(256 * 2**20 + 1)
    (tmp_path / "empty.json").touch()
    causes = {"": "a folder", "gone": "no such file", "wide.txt": "UTF-8", "huge.txt": "256 MB"}
    causes["empty.json"] = "holds no tree"
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            read_tree(tmp_path / name)


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "t.efg"
    write_file(path, "old")
    with pytest.raises(InputError, match="cannot hold"):
        save_tree(parse_tree("max(?)"), path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="no space left"):
        save_tree(TREE, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="modes and links")
def test_a_write_keeps_the_mode_and_follows_a_link(tmp_path):
    path, link = tmp_path / "t", tmp_path / "link"
    path.touch(0o640)
    link.symlink_to(path)
    write_file(link, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o640)


@pytest.mark.parametrize(
    ("name", "cause"), [("", "a folder"), ("no/t", "no such"), ("t.test", "not as test")]
)
def test_places_that_cannot_be_written(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        save_tree(TREE, Path(tmp_path, name))


def test_a_long_line_is_clipped_around_the_caret():
    error = located(LimitError("why"), "a\r\n" + "." * 500 + "\t\x1bX" + "," * 500, 505, "f.txt")
    cause, excerpt, caret = str(error).splitlines()
    assert (type(error), cause) == (LimitError, "f.txt, line 2, column 503: why")
    assert excerpt[caret.index("^")] == "X"
    assert excerpt.isprintable()
    assert len(excerpt) < 120


def test_the_notation_loads_no_other_format():
    code = "import sys, plycheck.formats as f; f.read_tree('max(1)'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {f"plycheck.formats.{name}" for name in ("json_text", "efg", "cs188")} & {*loaded}
