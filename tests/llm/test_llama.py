"""The whole path against llama.cpp with a tiny model. It shows the plumbing, not accuracy."""

import os
import re
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
import requests
from fake_llm import read_batch, write_batch

from signloci.llm import Server
from signloci.llm.chat import Problem, Prompt, Span, Subject, object_schema

KEY = "a-key-for-this-test"
CONTEXT = 1024


@pytest.fixture(scope="module")
def llama():
    folder = os.environ.get("SIGNLOCI_LLAMA")
    if not folder:
        pytest.skip("needs llama.cpp: set SIGNLOCI_LLAMA to what .ci/llm-server prints")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [f"{folder}/bin/llama-server", "--model", f"{folder}/model.gguf", "--alias", "smol"]
    command += f"--host 127.0.0.1 --port {port} --api-key {KEY} -c {CONTEXT} -np 1 -t 1".split()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _is_ready(port):
                assert process.poll() is None, "llama-server stopped"
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _is_ready(port):
    with suppress(requests.ConnectionError):
        return requests.get(f"http://127.0.0.1:{port}/health", timeout=60).ok
    return False


@pytest.fixture(autouse=True)
def key(apart, monkeypatch):
    monkeypatch.setenv("SIGNLOCI_LLM_KEY", KEY)


def test_referents_live_then_from_the_cache_then_by_files(llama, cli, story_file, monkeypatch):
    command = "annotate", story_file(), "--resolver", "llm"
    live = cli(*command, "-o", "live.csv", "--llm", llama)
    assert live.exit_code == 0 and re.search(r"answered \d of 2 points", live.stderr)
    assert len(list(Path("cache/llm").iterdir())) == 1  # the answer had the schema's form

    cli(*command, "--llm-requests", "requests.jsonl")
    (line,) = read_batch(Path("requests.jsonl"))
    url, headers = llama.removesuffix("/v1") + line["url"], {"Authorization": f"Bearer {KEY}"}
    reply = requests.post(url, json=line["body"], headers=headers, timeout=600)
    response = {"status_code": reply.status_code, "body": reply.json()}
    write_batch(Path("responses.jsonl"), [{"custom_id": line["custom_id"], "response": response}])
    filed = cli(*command, "-o", "filed.csv", "--llm-responses", "responses.jsonl")
    assert filed.exit_code == 0 and re.search(r"answered \d of 2 points", filed.stderr)
    assert not re.search("missing|failed|cut off", live.stderr + filed.stderr)

    monkeypatch.setenv("SIGNLOCI_LLM_KEY", "wrong")  # so a request would fail
    cached = cli(*command, "-o", "cached.csv", "--llm", llama, "--llm-model", "smol")
    assert cached.exit_code == 0
    assert Path("cached.csv").read_bytes() == Path("live.csv").read_bytes()


def test_a_draft(llama, cli):
    result = cli(
        "translate", "--model", "llm", "--llm", llama, "--language", "en", stdin="DOG RUN\n"
    )
    assert re.search("drafted [01] of 1 lines", result.stderr) and "cut off" not in result.stderr
    assert len(list(Path("cache/llm").iterdir())) == 1  # the answer had the schema's form
    assert len(result.stdout.splitlines()) == 1


def test_its_refusal_of_a_long_prompt_is_understood(llama):
    prompt = Prompt(
        subject=Subject.of("test", "", ""),
        span=Span(0, 1),
        instructions="",
        text="dog " * 2 * CONTEXT,
        schema=object_schema(),
        answer_tokens=0,
    )
    assert Server(llama).answer([prompt])[0].problem is Problem.TOO_LONG


def test_its_refusal_of_a_key_is_understood(llama, cli, monkeypatch):
    monkeypatch.setenv("SIGNLOCI_LLM_KEY", "wrong")
    result = cli("translate", "--model", "llm", "--llm", llama, stdin="DOG\n")
    assert result.exit_code == 1 and "does not accept the key" in result.stderr
