"""Sharing behind nginx with HTTPS, set up by the text of docs/guide/sharing.md."""

import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import eafs
import httpx
import pytest
from projects import DOG, Tab, client, command, saved

PAGE = (Path(__file__).parents[2] / "docs/guide/sharing.md").read_text("utf-8")
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")

pytestmark = pytest.mark.skipif(not NGINX, reason="needs nginx: install it")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def nginx(folder, port, upstream):
    """Only the host name, the ports and the certificate differ from the page's."""
    pem, key = folder / "signs.pem", folder / "signs.key"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    request += " -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run([*request.split(), "-out", pem, "-keyout", key], check=True, capture_output=True)
    [site] = re.findall(r"```nginx\n(.*?)```", PAGE, re.DOTALL)
    for old, new in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "signs.example.org": "localhost",
        "/etc/ssl": str(folder),
        "8737": str(upstream),
    }.items():
        assert old in site
        site = site.replace(old, new)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (settings := folder / "nginx.conf").write_text(f"{main} http {{ {temporary} {site} }}")
    with subprocess.Popen([NGINX, "-c", settings, "-e", folder / "errors"]) as process:
        try:
            while not (folder / "pid").exists():
                assert process.poll() is None, (folder / "errors").read_text()
                time.sleep(0.02)
            yield ssl.create_default_context(cafile=pem)
        finally:
            process.kill()


def test_a_team_works_through_the_proxy_and_nobody_else_does(project, tmp_path):
    port = free_port()
    address = f"https://localhost:{port}"
    upstream = free_port()
    options = ("--port", upstream, "--server-name", address, "--annotator", "Ana")
    with (
        command("serve", project.database.path, *options) as (process, owner_link),
        nginx(tmp_path, port, upstream) as trust,
        client(address, project, verify=trust) as owner,
        client(address, project, verify=trust) as ana,
    ):
        link = process.stdout.readline().split()[1]
        assert all(each.startswith(f"{address}/join/") for each in (link, owner_link))
        assert [ana.get(path).status_code for path in ("/", "/api/project")] == [401, 401]
        welcome = ana.get(link)
        assert (welcome.headers["location"], "Secure" in welcome.headers["set-cookie"]) == (
            "/",
            True,
        )
        assert "<script" in ana.get("/").text
        owner.get(owner_link)

        tab = Tab(owner)
        tab.http = ana
        ana.headers["origin"] = address
        tab.do("set", sign=DOG, field="upos", value="PROPN")
        assert saved(project, "Ana", "upos") == {DOG: "PROPN"}
        assert "PROPN" in ana.get(f"/api/layers/{tab.layer}/export?to=csv").text
        assert ana.get("/api/transcripts/1/comparison").status_code == 403

        video = bytes(range(256)) * 20_000  # past nginx's own limit of 1 MB
        assert owner.post("/api/files?name=cat.eaf", content=eafs.eaf_text(eafs.STORY)).is_success
        assert owner.post("/api/files?name=cat.mp4", content=video).json()["transcripts"] == [2]
        part = ana.get("/api/transcripts/2/videos/0", headers={"range": "bytes=300-399"})
        assert (part.status_code, part.content) == (206, video[300:400])
        direct = httpx.get(f"http://127.0.0.1:{upstream}/api/project", trust_env=False)
        assert direct.status_code == 401


def test_without_server_name_the_proxy_lets_nobody_in(server, tmp_path):
    port = free_port()
    with (
        nginx(tmp_path, port, server.port) as trust,
        client(f"https://localhost:{port}", verify=trust) as stranger,
    ):
        refused = stranger.get("/api/project")
    assert (refused.status_code, "--server-name" in refused.json()["error"]) == (403, True)
