"""Each way in which a server can fail, against a fake on this computer."""

import threading
import time
from email.utils import formatdate

import pytest
from fake_llm import Fake, answer, asked, completion, text_of

import signloci
from signloci import SignlociError
from signloci.llm import Requests, Server, connection

KEY = "sk-secret/0123456789"
BUSY = {"error": {"message": "busy"}}
# As llama.cpp, vLLM (an older and a newer form) and OpenAI word it.
OVERFLOWS = [
    {
        "error": {
            "message": "request (6031 tokens) exceeds the available context size (2048 tokens)"
        }
    },
    {"object": "error", "message": "This model's maximum context length is 2048 tokens."},
    {"error": {"message": "The prompt (length 9) is longer than the maximum model length of 8."}},
    {"error": {"message": "Your input exceeds the context window of this model."}},
]


@pytest.fixture
def run(fake, read_story):
    def annotate(episodes=1, model="fake-1", **settings):
        source = Server(fake.url, model, **settings)
        return signloci.annotate(read_story(episodes), resolver="llm", llm=source)

    return annotate


def is_right(document):
    referents = [sign.referent for sign in document.points if sign.gloss == "IX-3p"]
    return (
        referents == ["DOG", "fs-ANN"] * (len(referents) // 2) and "keep" not in document.notes[-1]
    )


def test_requests_run_side_by_side_and_report_progress(fake, run):
    three_at_once, steps = threading.Barrier(3, timeout=20), []
    fake.reply = lambda body: (three_at_once.wait(), fake.well(body))[1]
    assert is_right(run(60, at_once=3, report=lambda task, *step: steps.append(step)))
    assert steps == [(0, 3), (1, 3), (2, 3), (3, 3)]


def test_the_host_is_named_before_the_first_request(fake, run):
    told = []
    run(60, tell=lambda text: told.append((text, len(fake.bodies))))
    assert told == [
        (f"Sending glosses and translations to 127.0.0.1:{fake.server_port} (this computer).", 0)
    ]


def test_the_host_is_named_before_its_models_are_listed(fake, run):
    fake.models, told = ["big", "small"], []
    with pytest.raises(SignlociError, match="several models"):
        run(model="", tell=told.append)
    assert len(told) == 1 and f"127.0.0.1:{fake.server_port}" in told[0]


def test_another_computer_and_its_proxy_are_named(fake, run, monkeypatch):
    monkeypatch.setattr(connection, "_is_loopback", lambda host: False)
    proxy, told = Fake(), []
    monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1").replace("//", "//me:hunter2@"))
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(SignlociError, match="no chat API"):  # the fake passes nothing on
        run(tell=told.append)
    proxy.stop()
    through = f"through the proxy 127.0.0.1:{proxy.server_port}"
    assert told[0].endswith(f"(another computer, not encrypted, {through}).")
    assert proxy.bodies and not fake.bodies


def test_a_second_run_asks_nothing_and_another_model_is_asked_anew(fake, run, read_story):
    run(60)
    assert is_right(run(60))
    assert len(fake.bodies) == 3
    signloci.annotate(read_story(60), resolver="llm", llm=fake.url, llm_model="other")
    assert [body["model"] for body in fake.bodies[3:]] == ["other"] * 3


def test_a_stopped_run_goes_on(fake, run):
    fake.reply = lambda body: fake.well(body) if len(fake.bodies) < 3 else (401, BUSY)
    with pytest.raises(SignlociError):
        run(60, at_once=1)
    fake.reply, fake.bodies = fake.well, []
    assert is_right(run(60))
    assert len(fake.bodies) == 1


def test_a_damaged_cache_is_asked_again(fake, run, tmp_path):
    run()
    (stored,) = (tmp_path / "cache/llm").iterdir()
    stored.write_text('{"answer": {"ent')
    assert is_right(run())
    assert len(fake.bodies) == 2


@pytest.mark.parametrize("failure", [(429, BUSY), (500, "<html>"), (503, BUSY), None])
def test_a_passing_failure_is_tried_again(fake, run, failure):
    fake.first(failure, failure)
    assert is_right(run())
    assert len(fake.bodies) == 3


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(fake, run, as_date):
    times = []

    def reply(body):
        times.append(time.time())
        wait = formatdate(times[0] + 2, usegmt=True) if as_date else "1"
        return (429, BUSY, {"Retry-After": wait}) if len(times) == 1 else fake.well(body)

    fake.reply = reply
    assert is_right(run())
    assert times[1] - times[0] >= 0.99


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((429, BUSY, {"Retry-After": "86400"}), "wait of 1,440 minutes"),
        ((429, {"error": {"code": "insufficient_quota"}}), "credit is used up"),
        ((401, BUSY), "wants a key"),
        ((404, {"error": {"message": "model 'x' not found"}}), "model 'x' not found"),
    ],
)
def test_what_no_retry_mends_is_one_error(fake, run, reply, said):
    fake.reply = lambda body: reply
    with pytest.raises(SignlociError, match=said):
        run()
    assert len(fake.bodies) == 1


def test_a_redirect_is_not_followed(fake, run):
    elsewhere = Fake()
    fake.reply = lambda body: (307, "", {"Location": f"{elsewhere.url}/chat/completions"})
    with pytest.raises(SignlociError, match="another address"):
        run()
    elsewhere.stop()
    assert elsewhere.bodies == []


def test_no_proxy_sees_what_stays_on_this_computer(fake, run, monkeypatch):
    proxy = Fake()
    monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    assert is_right(run())
    proxy.stop()
    assert proxy.bodies == []


def test_a_server_that_is_not_running(fake, run):
    fake.stop()
    with pytest.raises(SignlociError, match="cannot be reached"):
        run()


def test_a_lasting_failure_keeps_the_tracker_and_is_not_cached(fake, run):
    fake.reply = lambda body: (500, {"error": {"message": "out of\n\x1b[2Jmemory"}})
    assert (
        run()
        .notes[-1]
        .endswith("2 keep the tracker's answer (2 failed; the server said: out of [2Jmemory).")
    )
    assert len(fake.bodies) == connection.ATTEMPTS
    fake.reply = fake.well
    assert is_right(run())


@pytest.mark.parametrize("trickles", [False, True])
def test_a_slow_server_is_given_up_on(fake, run, trickles):
    done = threading.Event()

    def spaces():
        while not done.wait(0.02):
            yield " " * trickles

    fake.reply = lambda body: (200, spaces())
    assert "nothing, for 0.2 seconds" in run(timeout=0.2).notes[-1]
    done.set()


def test_an_endless_reply_is_not_kept(fake, run):
    fake.reply = lambda body: (200, iter(lambda: " " * 2**20, None))
    assert "more than an answer can hold" in run().notes[-1]


@pytest.mark.parametrize("overflow", OVERFLOWS)
def test_a_small_context_gets_smaller_windows(fake, run, overflow):
    fake.reply = lambda body: (400, overflow) if len(text_of(body)) > 1500 else fake.well(body)
    assert is_right(run(20))
    sent = len(fake.bodies)
    assert is_right(run(20))
    assert len(fake.bodies) == sent > 3


def test_an_answer_that_is_cut_off_is_asked_in_halves(fake, run):
    fake.reply = lambda body: (
        (200, completion('{"enti', "length")) if len(asked(body)) > 20 else fake.well(body)
    )
    assert is_right(run(20))


@pytest.mark.parametrize("kept", [300, 1026])
def test_silent_truncation_is_noticed(fake, run, kept):
    """As Ollama does it: status 200, and an answer to the end of the prompt alone."""

    def reply(body):
        tokens = sum(len(message["content"]) for message in body["messages"]) // 3
        content = answer(body) if tokens < 1026 else {"entities": [], "points": []}
        return 200, completion(content, usage={"prompt_tokens": tokens if tokens < 1026 else kept})

    fake.reply = reply
    assert is_right(run(20))


@pytest.mark.parametrize("overflows", ["prompt", "prompt, by half", "answer"])
def test_ollama_is_asked_for_its_context(fake, run, overflows):
    """It is no power of two, and the count of tokens is too near our estimate to raise a doubt."""
    size = Requests()
    signloci.annotate(run(20), resolver="llm", llm=size)
    tokens = size.prompts[0].tokens
    context, read = {
        "prompt": (tokens - 100, tokens - 100),
        "prompt, by half": (2 * tokens - 200, tokens - 98),
        "answer": (tokens + 100, tokens),
    }[overflows]
    fake.loaded = [
        {"name": "x", "context_length": 9},
        {"name": "m:latest", "context_length": context},
    ]

    def reply(body):
        if len(asked(body)) < 40:
            return 200, completion(answer(body), system_fingerprint="fp_ollama")
        usage = {"prompt_tokens": read, "total_tokens": read + 200}
        nothing = {"entities": [], "points": []}
        return 200, completion(nothing, usage=usage, system_fingerprint="fp_ollama")

    fake.reply = reply
    assert is_right(run(20, model="m"))


def test_a_stated_context_is_never_exceeded(fake, run):
    assert is_right(run(20, context=1500))
    assert max(len(str(body["messages"])) for body in fake.bodies) < 1500 * 3


def test_a_context_that_nothing_fits_is_reported_and_not_remembered(fake, run):
    fake.reply = lambda body: (400, OVERFLOWS[0])
    assert "(40 too long for the model's context" in run(20).notes[-1]
    fake.reply, fake.bodies = fake.well, []
    assert is_right(run(20))
    assert len(fake.bodies) == 1


@pytest.mark.parametrize("setting", ["temperature", "response_format"])
def test_a_setting_that_is_refused_is_left_out(fake, run, setting):
    refusal = 400, {"error": {"message": f"Unsupported parameter: '{setting}'"}}
    fake.reply = lambda body: refusal if setting in body else fake.well(body)
    assert is_right(run(60, at_once=1))
    assert len(fake.bodies) == 4


@pytest.mark.parametrize("ending", ["", "/", "/v1/", "/v1/chat/completions"])
def test_an_address_as_people_type_it(fake, read_story, ending):
    url = fake.url.removesuffix("/v1") + ending
    assert is_right(signloci.annotate(read_story(), resolver="llm", llm=url))
    assert fake.bodies[0]["model"] == "fake-1"


@pytest.mark.parametrize("url", ["localhost:8080", "file:///x", "http://", "http://localhost:x"])
def test_what_is_no_address(url):
    with pytest.raises(SignlociError, match="not a web address"):
        Server(url)


def test_a_password_in_the_address_is_refused_and_not_repeated(fake):
    with pytest.raises(SignlociError, match="SIGNLOCI_LLM_KEY") as error:
        Server(fake.url.replace("//", "//me:hunter2@"))
    assert "hunter2" not in str(error.value)


def test_one_of_several_models_must_be_chosen(fake, read_story):
    fake.models = ["big", "small"]
    with pytest.raises(SignlociError, match="--llm-model: big, small"):
        signloci.annotate(read_story(), resolver="llm", llm=fake.url)


@pytest.mark.parametrize("status", [200, 400, 401, 404, 500])
def test_the_key_goes_to_the_server_and_nowhere_else(
    fake, cli, story_file, tmp_path, monkeypatch, caplog, status
):
    def echo(body):
        content = answer(body)
        content["points"][0]["reason"] = KEY
        said = completion(content) | {"model": KEY} if status == 200 else {"error": KEY}
        return status, said

    monkeypatch.setenv("SIGNLOCI_LLM_KEY", f"{KEY}\n")
    fake.reply = echo
    caplog.set_level("DEBUG")
    result = cli("annotate", story_file(), "-o", "a.jsonl", "--resolver", "llm", "--llm", fake.url)
    assert fake.headers[0]["Authorization"] == f"Bearer {KEY}"
    written = [path.read_text("utf-8") for path in tmp_path.rglob("*") if path.is_file()]
    assert not any("secret" in text for text in (result.output, caplog.text, *written))
    assert "(key)" in result.output + "".join(written) or status == 401


def test_a_key_that_no_header_can_hold_is_not_repeated(fake, monkeypatch):
    monkeypatch.setenv("SIGNLOCI_LLM_KEY", "secret\nkey")
    with pytest.raises(SignlociError, match="odd character") as error:
        Server(fake.url)
    assert "secret" not in str(error.value)
