"""A stand-in for a language model's server on this computer, and invented stories for it."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Invented signing. In each episode the first point means the animal and the second the person.
EPISODE = """\
{animal} fs-{person} MEET\t{Person} met a {noun}.
IX-3p BARK\tIt barked.
IX-1p LAUGH\tI laughed.
IX-3p RUN FAST\tShe ran fast.
"""


def story(episodes=1):
    one = EPISODE.format(animal="DOG", person="ANN", Person="Ann", noun="dog")
    return "gloss\ttext_en\n" + one * episodes


def text_of(body):
    return body["messages"][-1]["content"]


def asked(body):
    """The ids that a request asks about, as its schema lists them."""
    schema = body["response_format"]["json_schema"]["schema"]["properties"]
    return schema.get("points", schema.get("lines"))["items"]["properties"]["id"]["enum"]


def understand(body):
    """The right answer to a window of `story`, from the words of the prompt alone."""
    text = text_of(body)
    glosses = {int(n): gloss for n, gloss in re.findall(r"(\d+):([\w-]+)", text)}
    entities = [
        {"name": name, "named_by": [n for n in glosses if glosses[n] == gloss][:8]}
        for name, gloss in (("the dog", "DOG"), ("Ann", "fs-ANN"))
    ]
    points = [
        {
            "id": int(n),
            "reason": "the translation says so",
            "entity": "the dog" if glosses.get(int(n) + 1) == "BARK" else "Ann",
            "function": "pronoun",
            "sure": True,
        }
        for n in text.rpartition("\n")[2].split()
    ]
    return {"entities": entities, "points": points}


def lower_case(body):
    """A translation that only changes the case of each line."""
    lines = re.findall(r"(?m)^(\d+)\* (?:A: )?(.*)", text_of(body))
    return {"lines": [{"id": int(n), "translation": text.swapcase()} for n, text in lines]}


def answer(body):
    return lower_case(body) if "## Lines" in text_of(body) else understand(body)


def completion(content, finish="stop", **more):
    text = content if isinstance(content, str) else json.dumps(content)
    choice = {"finish_reason": finish, "message": {"role": "assistant", "content": text}}
    return {"model": "fake-1", "choices": [choice], **more}


def read_batch(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def response_line(request, content=None):
    body = completion(answer(request["body"]) if content is None else content)
    response = {"status_code": 200, "request_id": "r", "body": body}
    return {"id": "b", "custom_id": request["custom_id"], "response": response, "error": None}


def write_batch(path, lines):
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines), "utf-8")


class Fake(ThreadingHTTPServer):
    """`reply(body)` gives a status, a body and maybe headers, or None to break the connection."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reply = self.well
        self.models = ["fake-1"]
        self.loaded = []  # as Ollama lists them
        self.bodies, self.headers = [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def well(self, body):
        return 200, completion(answer(body))

    def say(self, content):
        self.reply = lambda body: (200, completion(content))

    def first(self, *replies):
        """These come first, and good answers after them."""
        waiting = list(replies)
        self.reply = lambda body: waiting.pop(0) if waiting else self.well(body)

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A client that has given up is no error."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/api/ps":
            self._send(200, {"models": self.server.loaded})
        else:
            self._send(200, {"data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.headers.append(dict(self.headers))
        if self.path != "/v1/chat/completions":
            self._send(404, {"error": "no such page"})
        elif reply := self.server.reply(body):
            self._send(*reply)

    def _send(self, status, body, headers=None):
        """A body that is neither text nor a dict gives the pieces to send."""
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        text = json.dumps(body) if isinstance(body, dict) else body
        for piece in [text] if isinstance(text, str) else text:
            self.wfile.write(piece.encode())

    def log_message(self, *_):
        pass
