import pytest

from ndx.adapters.disk.cache import MOST_PROJECTS, Cache
from ndx.model.facts import Facts, Import

ENTRIES = {b"key": Facts(imports=(Import("os", "", "os", "eager", 1),), strings=("some", "words"))}


@pytest.fixture
def cache(tmp_path):
    cache = Cache.of(tmp_path, b"stamp", "facts", Facts)
    cache.save(ENTRIES)
    return cache


def test_entries_come_back_unless_the_extractor_changed(cache, tmp_path):
    assert Cache.of(tmp_path, b"stamp", "facts", Facts).load() == ENTRIES
    assert Cache.of(tmp_path, b"newer", "facts", Facts).load() == {}


def test_every_cut_and_every_changed_byte_is_a_miss(cache):
    whole = cache.file.read_bytes()
    for position in range(len(whole)):
        for damaged in (whole[:position], whole[:position] + bytes([whole[position] ^ 1]) + whole[position + 1 :]):
            cache.file.write_bytes(damaged)
            assert cache.load() == {}


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    cache = Cache.of(tmp_path / "project", b"stamp", "facts", Facts)
    cache.save(ENTRIES)
    assert cache.load() == {}


def test_it_never_lies_inside_the_project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    assert Cache.of(tmp_path, b"stamp", "facts", Facts) is None


def test_it_does_not_grow_for_ever(cache, tmp_path):
    for number in range(MOST_PROJECTS + 3):
        Cache.of(tmp_path / str(number), b"stamp", "facts", Facts).save(ENTRIES)
    assert len(list(cache.file.parent.iterdir())) == MOST_PROJECTS
