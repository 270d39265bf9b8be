"""Who gets in, which files are served, and how much may be uploaded. All on our own servers."""

import gzip
import http.client as plain_http
import socket

import eafs
import pytest
from projects import add, client, command, serving, story

from signloci.document import Media
from signloci.formats.recordings import Library
from signloci.support import limits
from signloci.workbench.store import Project

EDITS = "/api/layers/1/transcripts/1/edits"
EDIT = {"key": "k", "tab": "t", "version": 1, "intent": {"do": "skip", "point": "s3"}}


def test_by_default_it_listens_on_loopback_and_prints_its_address(tmp_path):
    eafs.make_eaf(tmp_path / "in" / "cat.eaf", eafs.STORY)
    (tmp_path / "in" / "broken.eaf").write_text("<")
    (tmp_path / "in" / "cat.mp4").write_bytes(b"video")
    with command("serve", tmp_path / "new", tmp_path / "in", "--port", 0) as (process, address):
        assert address.startswith("http://127.0.0.1:")
        assert "broken.eaf" in process.stderr.readline()
        with client(address) as http:
            assert [each["name"] for each in http.get("/api/project").json()["transcripts"]] == [
                "cat"
            ]
            assert http.get("/api/transcripts/1/videos/0").content == b"video"


def test_a_port_in_use_gets_a_message(server, project, cli):
    result = cli("serve", project.database.path, "--port", server.address.rpartition(":")[2])
    assert result.exit_code == 1
    assert "another --port" in result.stderr


def test_a_bad_certificate_or_media_folder_gets_a_message(project, tmp_path, cli):
    for option, cause in (("--certificate", "not a certificate"), ("--media", "no such folder")):
        result = cli("serve", project.database.path, "--port", 0, option, tmp_path / "none")
        assert (result.exit_code, cause in result.stderr) == (1, True)


def test_the_demo_opens_on_the_sample_and_keeps_what_is_added(cli, monkeypatch, tmp_path):
    addresses = []
    monkeypatch.setattr("webbrowser.open", addresses.append)
    monkeypatch.setattr("uvicorn.Server.run", lambda server, sockets: None)
    monkeypatch.chdir(tmp_path)
    assert cli("demo", "--serve", "--port", 0).stdout.split() == addresses
    [path] = tmp_path.glob("*.signloci")
    with Project(path) as project:
        assert (bool(project.document(1).chains), len(project.tracks.of(1))) == (True, 2)
        add(project, story())
    cli("demo", "--serve", "--port", 0)
    with Project(path) as project:
        assert [each.name for each in project.transcripts()] == ["invented-sample", "story"]


def test_foreign_hosts_are_refused(http):
    for host in ("evil.example", "127.0.0.1.evil.example:80", "localhost@evil.example", ""):
        for path in ("/", "/api/project"):
            assert http.get(path, headers={"host": host}).status_code == 403
    for host in ("localhost:8737", "127.0.0.1", "[::1]:8737"):
        assert http.get("/api/project", headers={"host": host}).status_code == 200


def test_other_sites_can_link_to_the_page_and_nothing_more(http, server, project):
    project.team.join("Ana")
    foreign = [
        {"origin": "https://evil.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ]
    for headers in foreign:
        assert http.post(EDITS, json=EDIT, headers=headers).status_code == 403
        assert http.get("/api/transcripts/1", headers=headers).status_code == 403
    linked = http.get("/", headers={"sec-fetch-site": "cross-site"})
    assert "frame-ancestors 'none'" in linked.headers["content-security-policy"]
    del http.headers["x-signloci"]  # as from a form in an old browser
    assert http.post(EDITS, json=EDIT).status_code == 403
    assert project.database.rows("SELECT count(*) FROM labels") == [(0,)]
    own = {"origin": server.address, "x-signloci": project.id}
    assert http.post(EDITS, json=EDIT, headers=own).status_code == 200


def test_a_proxy_that_serve_was_not_told_of_is_refused(http):
    refused = http.get("/api/project", headers={"x-forwarded-for": "127.0.0.1"})
    assert (refused.status_code, "--server-name" in refused.json()["error"]) == (403, True)


def test_on_any_other_address_each_annotator_needs_their_secret_link(project):
    arguments = ("--host", "0.0.0.0", "--port", 0, "--annotator", "Ana", "--annotator", "Ben")
    with command("serve", project.database.path, *arguments) as (process, owner_link):
        links = [owner_link, *(process.stdout.readline().split()[1] for _ in range(2))]
        owner_path, ana_path, _ = ("/join/" + link.rpartition("/")[2] for link in links)
        port = owner_link.split(":")[2].partition("/")[0]
        assert owner_link.startswith(f"http://{socket.gethostname()}:{port}/join/")
        assert ana_path[6:].encode() not in project.database.path.read_bytes()
        with (
            client(f"http://127.0.0.1:{port}", project) as ana,
            client(ana.base_url, project) as owner,
        ):
            for path in ("/", "/api/project", "/api/transcripts/1/videos/0", "/join/", "/join/é"):
                assert ana.get(path).status_code == 401
            assert "HttpOnly" in ana.get(ana_path).headers["set-cookie"]
            assert [each["name"] for each in ana.get("/api/project").json()["layers"]] == ["Ana"]
            assert ana.post(EDITS, json=EDIT).status_code == 200
            assert ana.get("/", headers={"host": "evil.example"}).status_code == 403
            forbidden = [
                ("GET", "/layers/2/transcripts/1/view"),
                ("GET", "/layers/2/search?q=a"),
                ("GET", "/layers/2/table"),
                ("GET", "/files/1"),
                ("POST", "/models/retrain"),
                ("POST", "/layers/2/transcripts/1/edits"),
                ("GET", "/layers/2/export?to=csv"),
                ("GET", "/transcripts/1/comparison"),
                ("POST", "/layers"),
                ("PATCH", "/layers/1"),
                ("POST", "/layers/1/link"),
                ("POST", "/files?name=a.txt"),
                ("DELETE", "/transcripts/1"),
            ]
            for method, path in forbidden:
                assert ana.request(method, f"/api{path}").status_code == 403, path
            owner.get(owner_path)
            renewed = owner.post("/api/layers/1/link").json()["path"]
            assert "Ask for a new link" in ana.get("/api/project").json()["error"]
            assert "Ask for a new link" in ana.get(ana_path).text
            assert ana.get(renewed, follow_redirects=True).status_code == 200


def test_a_blind_layer_cannot_ask_for_suggestions(http, project):
    project.team.join("Ben", blind=True)
    assert http.get('/api/layers/1/search?q=[upos="NOUN"]').json()["total"] == 0
    assert "NOUN" not in http.get("/api/layers/1/table").text
    assert http.get("/api/layers/1/export?to=jsonl&drafts=true").status_code == 403
    for to in ("jsonl", "html", "eaf", "csv", "conllu"):
        exported = http.get(f"/api/layers/1/export?to={to}").text
        assert "SISTER1" in exported
        assert not any(said in exported for said in ("NOUN", "thinks", "Entwurf"))


def test_only_videos_inside_named_folders_are_served_with_ranges(empty, tmp_path):
    named, private = tmp_path / "named", tmp_path / "private"
    for folder in (named / "deep", private):
        folder.mkdir(parents=True)
    (named / "deep" / "Tape 1.mp4").write_bytes(bytes(range(100)))
    (named / "notes.txt").write_text("not a video")
    (private / "secret.mp4").write_text("secret")
    (named / "link.mp4").symlink_to(private / "secret.mp4")
    (named / "text.mp4").symlink_to(named / "notes.txt")
    (named / "door").symlink_to(private)
    document = story()
    document.media = [
        Media("file:///C:/Corpus/Tape%201.mp4"),
        Media((private / "secret.mp4").as_uri()),
        Media("x", "../private/secret.mp4"),
        Media(str(named / "door" / "secret.mp4")),
        Media("link.mp4"),
        Media("text.mp4"),
        Media(str(named / "notes.txt")),
        Media("a\0.mp4"),
    ]
    add(empty, document)
    empty.database.rows("UPDATE files SET path = ?", str(private / "story.eaf"))
    with serving(empty, media=[named]) as server, client(server.address) as http:
        part = http.get("/api/transcripts/1/videos/0", headers={"range": "bytes=10-19"})
        assert (part.status_code, part.content) == (206, bytes(range(10, 20)))
        assert part.headers["content-range"] == "bytes 10-19/100"
        for number in range(1, 9):
            assert http.get(f"/api/transcripts/1/videos/{number}").status_code == 404
        assert http.get("/%2e%2e/schema.sql").status_code == 404
        assert str(tmp_path) not in http.get("/api/transcripts/1").text
    with serving(empty) as server, client(server.address) as http:
        assert http.get("/api/transcripts/1/videos/0").status_code == 404


def test_of_videos_with_one_name_the_right_one_is_taken_or_none(tmp_path):
    for session in ("s1", "s2"):
        (tmp_path / session).mkdir()
        (tmp_path / session / "cam.mp4").touch()
    library, second = Library([tmp_path]), tmp_path.resolve() / "s2" / "cam.mp4"
    assert library.find(Media("file:///E:/old/s2/cam.mp4"), "") == second
    assert library.find(Media("cam.mp4", "./cam.mp4"), f"{tmp_path.as_posix()}/s2/a.eaf") == second
    assert library.find(Media("file:///E:/cam.mp4"), "") is None


def test_the_server_fetches_no_url(empty):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a.mp4"
        header = f'<MEDIA_DESCRIPTOR MEDIA_URL="{url}" MIME_TYPE="video/mp4"/>'
        with serving(empty) as server, client(server.address, empty) as http:
            http.post("/api/files?name=a.eaf", content=eafs.eaf_text(eafs.STORY, header=header))
            assert http.get("/api/transcripts/1").json()["videos"][0]["remote"] == url
            assert http.get("/api/transcripts/1/videos/0").status_code == 404
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_uploads_are_limited(server, http, project, monkeypatch):
    said = plain_http.HTTPConnection(server.address.removeprefix("http://"))
    headers = {"x-signloci": project.id, "content-length": limits.UPLOAD_BYTES + 1}
    said.request("POST", "/api/files?name=a.eaf", headers=headers)  # and no body is sent
    assert said.getresponse().status == 413
    said.close()
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 1000)
    unsaid = http.post("/api/files?name=a.txt", content=iter([b"A " * 400] * 2))
    assert unsaid.status_code == 413


def test_an_upload_cannot_name_a_file_on_the_server(http, project, tmp_path):
    text = eafs.eaf_text(eafs.STORY).encode()
    escaping = {"name": f"../../..{tmp_path}/out.eaf.gz"}
    assert http.post("/api/files", params=escaping, content=gzip.compress(text)).is_success
    assert list(tmp_path.iterdir()) == [project.database.path]
    own = http.put("/api/files/2", json={"choices": {"convention": f"{tmp_path}/a.toml"}})
    assert own.json()["error"].startswith("The conventions are")
    assert http.put("/api/files/2", json={"choices": {"pose": [str(tmp_path)]}}).status_code == 400
    for name in ("a.exe", "", ".."):
        assert http.post("/api/files", params={"name": name}, content=b"<").status_code == 400
    problem = http.post("/api/files?name=a.eaf", content=b"<").json()["error"]
    assert (problem.startswith("a.eaf"), "signloci-" in problem) == (True, False)
