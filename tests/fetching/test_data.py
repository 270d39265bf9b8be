"""`signloci data`, against a local server that stands in for the publishers."""

import gzip
import hashlib
import json
import shlex
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from signloci.corpus import datasets
from signloci.support.errors import SignlociError

DGS = "/www.sign-lang.uni-hamburg.de/meinedgs"


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        content = self.server.files.get(self.path)
        if content is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(content) + self.server.withheld))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Every test here fetches from this and from nowhere else."""
    with HTTPServer(("127.0.0.1", 0), Publisher) as local:
        local.files, local.asked, local.withheld = {}, [], 0
        monkeypatch.setenv("SIGNLOCI_MIRROR", f"http://127.0.0.1:{local.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=local.serve_forever, args=(0.005,), daemon=True).start()
        yield local
        local.shutdown()


@pytest.fixture
def get(cli, tmp_path):
    return lambda *arguments: cli("data", "get", *arguments, "--data", tmp_path)


@pytest.fixture
def toy(monkeypatch, server):
    """A dataset of one checksummed file, which is kept packed."""
    server.files["/example.org/a.txt"] = b"one\n"
    digest = hashlib.sha256(b"one\n").hexdigest()
    file = datasets.File("a.txt.gz", ("https://example.org/a.txt",), digest)
    dataset = datasets.Dataset("toy", "a toy", "CC0", ("Invented 2000.",), (file,))
    monkeypatch.setattr(datasets, "catalogue", lambda: {"toy": dataset})


def address(url):
    return url.removeprefix("https:/")


def unpacked(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


@pytest.mark.parametrize("name", ["ud-sign", "ud-spoken", "dgs-parallel", "phoenix"])
def test_real_files_pass_their_checksums_and_land_where_they_are_looked_for(
    get, server, data, tmp_path, name
):
    for file in datasets.find(name).files:
        server.files[address(file.urls[0])] = unpacked(data / name / file.name)
    assert get(name).exit_code == 0
    fetched = datasets.require(name, data=tmp_path)
    expected = {path.name: unpacked(path) for path in (data / name).iterdir()}
    assert {path.name: unpacked(path) for path in fetched.iterdir()} == expected


def test_one_failure_does_not_stop_the_rest(get, server, data, tmp_path):
    for file in datasets.find("isignos").files:
        if "_test_" not in file.name:
            server.files[address(file.urls[0])] = (data / "isignos" / file.name).read_bytes()
    result = get("isignos")
    assert (result.exit_code, len(list((tmp_path / "isignos").iterdir()))) == (1, 8)
    assert "4 of 12 files could not be fetched" in result.stderr


def test_terms_come_first_and_a_second_run_fetches_nothing(get, toy, server, tmp_path):
    first, second = get("toy"), get("TOY")
    assert first.output.startswith("toy: a toy\nTerms: CC0\nCite: Invented 2000.")
    assert first.stdout == f"{tmp_path / 'toy/a.txt.gz'}\n"
    assert "already there" in second.stdout
    assert len(server.asked) == 1


def test_transcripts_by_id_with_pose_only_on_request(get, server, tmp_path):
    pose = gzip.compress(b"[]")
    server.files[f"{DGS}/eaf/1000001.eaf"] = b"<ANNOTATION_DOCUMENT/>"
    server.files[f"{DGS}/openpose/1000001_openpose.json.gz"] = pose
    get("dgs-corpus", "1000001")
    assert [path.name for path in (tmp_path / "dgs-corpus").iterdir()] == ["1000001.eaf"]
    assert get("dgs-corpus", "1000001", "--pose").exit_code == 0
    assert (tmp_path / "dgs-corpus/1000001_openpose.json.gz").read_bytes() == pose


def test_every_transcripts_addresses_are_those_of_the_publishers_index(data):
    index = json.loads(unpacked(data / "dgs-corpus/index.json.gz"))
    urls = [file.urls[0] for file in datasets.find("dgs-corpus").select(list(index), pose=True)]
    assert urls == [entry[kind] for entry in index.values() for kind in ("eaf", "openpose")]


def test_parts_are_joined(get, server, tmp_path):
    for number, url in enumerate(datasets.find("ancora").files[0].urls):
        server.files[address(url)] = b"# part %d\n\n" % number
    get("ancora")
    joined = unpacked(
        datasets.require("spanish", "ancora.conllu.gz", data=tmp_path) / "ancora.conllu.gz"
    )
    assert joined == b"# part 0\n\n# part 1\n\n# part 2\n\n"


@pytest.mark.parametrize(
    ("content", "withheld", "cause"), [(b"two\n", 0, "checksum"), (b"on", 2, "broke off")]
)
def test_a_changed_or_broken_download_leaves_nothing(
    get, toy, server, tmp_path, content, withheld, cause
):
    server.files["/example.org/a.txt"], server.withheld = content, withheld
    result = get("toy")
    assert (result.exit_code, list((tmp_path / "toy").iterdir())) == (1, [])
    assert cause in result.stderr


def test_a_login_page_is_not_taken_for_a_transcript(get, server, tmp_path):
    server.files[f"{DGS}/eaf/1000001.eaf"] = b"\n<!DOCTYPE html><title>Log in</title>"
    assert "a web page" in get("dgs-corpus", "1000001").stderr
    assert list((tmp_path / "dgs-corpus").iterdir()) == []


def test_a_file_that_the_user_changed_is_replaced_only_when_asked(get, toy, tmp_path):
    get("toy")
    (path := tmp_path / "toy/a.txt.gz").write_bytes(gzip.compress(b"my corrections"))
    assert "--force" in get("toy").stderr
    assert unpacked(path) == b"my corrections"
    assert get("toy", "--force").exit_code == 0
    assert unpacked(path) == b"one\n"


def test_offline_it_says_which_file_to_put_where_and_that_works(get, toy, server, tmp_path):
    server.shutdown()
    server.server_close()
    result, place = get("toy"), tmp_path / "toy/a.txt"
    assert result.exit_code == 1
    assert f"https://example.org/a.txt\n    as {place}" in result.stderr
    place.write_bytes(b"one\n")
    assert get("toy").exit_code == 0
    assert unpacked(tmp_path / "toy/a.txt.gz") == b"one\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["nothing"], 1, "Choose: dgs-coref"),
        (["dgs-corpus", "../1000001"], 1, "not the id"),
        (["dgs-corpus"], 2, "Name the transcripts"),
        (["isignos", "1000001"], 2, "takes no ids"),
    ],
)
def test_bad_calls_fetch_nothing(get, server, arguments, status, message):
    result = get(*arguments)
    assert (result.exit_code, server.asked) == (status, [])
    assert message in result.stderr


def test_the_command_that_require_names_is_the_one_that_helps(cli, server, tmp_path):
    server.files[f"{DGS}/eaf/1000001.eaf"] = b"<ANNOTATION_DOCUMENT/>"
    home = tmp_path / "my data"
    with pytest.raises(SignlociError, match=r"1000001\.eaf is not there") as raised:
        datasets.require("dgs-corpus", "1000001.eaf", data=home)
    cli(*shlex.split(raised.value.remedy.removeprefix("Fetch it: signloci ")))
    assert datasets.require("dgs-corpus", "1000001.eaf", data=home) == home / "dgs-corpus"


@pytest.mark.parametrize(
    ("wanted", "remedy"),
    [
        (["spanish", "ancora.conllu.gz"], "data get ancora"),
        (["ud-sign"], "data get ud-sign"),
        (["isignos", "raw_glosses.csv"], "data get isignos-raw"),
        (["spanish", "tatoeba.txt.gz"], "has no source"),
        (["ncslgr"], "has no source"),
    ],
)
def test_require_names_only_a_command_that_exists(tmp_path, wanted, remedy):
    with pytest.raises(SignlociError, match=remedy):
        datasets.require(*wanted, data=tmp_path)


def test_the_folder_is_the_option_then_the_variable_then_the_users_own(tmp_path, monkeypatch):
    monkeypatch.setenv("SIGNLOCI_DATA", str(tmp_path / "set"))
    assert (datasets.folder(tmp_path), datasets.folder()) == (tmp_path, tmp_path / "set")
    monkeypatch.delenv("SIGNLOCI_DATA")
    assert datasets.folder().name == "signloci"


def test_list_shows_what_is_there_and_the_terms_of_one(cli, get, toy, tmp_path):
    assert "0 of 1" in cli("data", "list", "--data", tmp_path).stdout
    get("toy")
    assert "1 of 1" in cli("data", "list", "--data", tmp_path).stdout
    assert "Terms: CC0" in cli("data", "list", "toy").stdout
