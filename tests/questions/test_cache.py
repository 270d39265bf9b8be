"""The cache: what is read again, who can see it, and what happens when it is lost or shared."""

import os
import shutil
import stat
import subprocess
import sys

import pytest
from transcripts import elan

import signloci
from signloci import pipeline
from signloci.corpus import cache

pytestmark = pytest.mark.filterwarnings("ignore:No points", "ignore:.*[Nn]o pose")


@pytest.fixture
def corpus(tmp_path):
    elan(tmp_path / "corpus" / "one.eaf", {"A": "KATZE1 $INDEX1"})
    elan(tmp_path / "corpus" / "two.eaf", {"A": "HUND1 $INDEX1 LAUFEN1"})
    return tmp_path / "corpus"


@pytest.fixture(params=["just saved", "saved long ago"])
def read(request, monkeypatch):
    """Ask a question, and give the names of the files that were parsed for it."""
    if request.param == "saved long ago":
        monkeypatch.setattr(cache, "_SETTLED_SECONDS", -1)
    read_all, names = pipeline.read_all, set()

    def watched(path, **options):
        names.add(path.name)
        return read_all(path, **options)

    def ask(inputs, **options):
        names.clear()
        ask.glosses = signloci.table(inputs, **options)["gloss"].to_list()
        return sorted(names)

    monkeypatch.setattr(pipeline, "read_all", watched)
    return ask


def test_only_a_changed_file_is_read_again(corpus, read):
    assert read(corpus) == ["one.eaf", "two.eaf"]
    assert read(corpus) == []
    before = (corpus / "two.eaf").stat()
    elan(corpus / "two.eaf", {"A": "MAUS1 $INDEX1 LAUFEN1"})
    os.utime(corpus / "two.eaf", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (corpus / "two.eaf").stat().st_size == before.st_size
    assert read(corpus) == ["two.eaf"] and "MAUS1" in read.glosses


def test_content_counts_and_not_dates_or_places(corpus, read, tmp_path):
    read(corpus)
    (corpus / "one.eaf").touch()
    assert read(corpus) == read(shutil.copytree(corpus, tmp_path / "moved")) == []


def test_options_models_and_pose_are_in_the_key(corpus, read, tmp_path):
    path, own = corpus / "one.eaf", tmp_path / "mine.toml"
    read(path)
    assert read(path, point="KATZE1") == read(path, resolver="paper") == ["one.eaf"]
    own.write_text('name = "mine"\nextends = "dgs"\n')
    assert (read(path, convention=own), read(path, convention=own)) == (["one.eaf"], [])
    own.write_text('name = "ours"\nextends = "dgs"\n')
    assert read(path, convention=own) == ["one.eaf"]
    (corpus / "one.pose").write_bytes(b"not pose")
    with pytest.raises(signloci.SignlociError, match=r"one\.pose"):
        read(path)


def test_it_is_private_and_can_be_cleared_or_left_out(corpus, cli, cache_folder):
    signloci.table(corpus, cache=False)
    assert not cache_folder.exists()
    signloci.table(corpus)
    modes = {stat.S_IMODE(path.stat().st_mode) for path in cache_folder.iterdir()}
    assert modes == {0o600} and stat.S_IMODE(cache_folder.stat().st_mode) == 0o700
    (cache_folder / "mine.txt").write_text("not signloci's")
    assert cli("cache", "--clear").exit_code == 0
    assert {path.name for path in cache_folder.iterdir()} == {"mine.txt", "last-tidied"}


@pytest.mark.parametrize("pattern", ["*.parquet", "*.json"])
@pytest.mark.parametrize("harm", [os.unlink, lambda path: os.truncate(path, 9)])
def test_a_lost_or_damaged_entry_is_made_again(corpus, read, cache_folder, pattern, harm):
    read(corpus)
    expected = read.glosses
    for path in cache_folder.glob(pattern):
        harm(path)
    assert read(corpus) == ["one.eaf", "two.eaf"] and read.glosses == expected
    assert read(corpus) == []


def test_entries_that_are_not_used_go_after_a_while(corpus, cache_folder):
    signloci.table(corpus)
    for path in cache_folder.iterdir():
        os.utime(path, (0, 0))
    signloci.table(corpus / "one.eaf")
    assert len(list(cache_folder.glob("*.signs.parquet"))) == 1


def test_a_cache_that_cannot_be_written_does_not_stop_a_run(corpus, monkeypatch):
    monkeypatch.setenv("SIGNLOCI_CACHE", str(corpus / "one.eaf"))
    with pytest.warns(UserWarning, match="cannot be used"):
        assert len(signloci.table(corpus)) == 5


def test_several_runs_share_it_at_once(corpus, cache_folder):
    line = [sys.executable, "-m", "signloci", "search", "[] []", corpus]
    runs = [subprocess.Popen(line, stdout=subprocess.PIPE) for _ in range(3)]
    [printed] = {run.communicate()[0].decode() for run in runs}
    assert [run.returncode for run in runs] == [0, 0, 0] and printed.count("«") == 3
    assert len(list(cache_folder.glob("*.signs.parquet"))) == 2
