import pytest

from slipangle.engine import cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SLIPANGLE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_code_is_made_once_for_each_key(folder):
    assert cache.cached("a", lambda: b"first") == b"first"
    assert cache.cached("a", lambda: b"second") == b"first"
    assert cache.cached("b", lambda: b"second") == b"second"


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: old[:-1], lambda old: old[:-1] + b"?"])
def test_a_damaged_file_is_made_anew(folder, damage):
    cache.cached("a", lambda: b"first")
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert cache.cached("a", lambda: b"second") == b"second"
    assert cache.cached("a", lambda: b"third") == b"second"


def test_a_file_under_another_files_name_is_not_trusted(folder):
    cache.cached("a", lambda: b"for a")
    cache.cached("b", lambda: b"for b")
    first, second = folder.iterdir()
    contents = first.read_bytes(), second.read_bytes()
    first.write_bytes(contents[1])
    second.write_bytes(contents[0])
    assert cache.cached("a", lambda: b"anew") == b"anew"


def test_a_read_only_cache_still_serves(folder):
    cache.cached("a", lambda: b"first")
    folder.chmod(0o500)
    assert cache.cached("a", lambda: b"second") == b"first"
    assert cache.cached("b", lambda: b"second") == b"second"
    folder.chmod(0o700)


def test_a_cache_that_cannot_be_a_folder_is_done_without(folder):
    folder.write_text("a file of the user's")
    assert cache.cached("a", lambda: b"first") == b"first"
    assert folder.read_text() == "a file of the user's"
