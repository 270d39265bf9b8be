"""Workbench projects of invented signing, and servers for them.

To serve a file, correct it and export it:

    with Study(tmp_path / "study.signloci") as study:
        study.serve(tmp_path / "story.eaf")
        study.tab("Ana").do("set", sign=3, field="upos", value="VERB")
        document = study.export(tmp_path / "out.csv")
"""

import subprocess
import sys
import threading
import uuid
from contextlib import ExitStack, closing, contextmanager
from fractions import Fraction

import httpx
from invented import signed
from starlette.testclient import TestClient

from signloci import formats, pipeline
from signloci.document import Author, Candidate, HandPose, Layer, Link, Utterance, view
from signloci.workbench import export
from signloci.workbench.intake import Intake
from signloci.workbench.labels import Heading, Label
from signloci.workbench.models import Models
from signloci.workbench.server import Server, create_app
from signloci.workbench.service import Workbench
from signloci.workbench.store import Project

SCRIPT = (
    ("A", "I1 SISTER1 $INDEX1", "I have a sister."),  # signs 0 to 2
    ("A", "DOG1 $INDEX1 TO-BUY1", "She bought a dog."),  # 3 to 5
    ("B", "GOOD1", "Good."),
    ("A", "GARDEN1 BIG1", "The garden is big."),  # 7, 8
    ("B", "YES1", "Yes."),
    ("A", "TO-PLAY1", "Playing."),  # 10
    ("B", "SHOE1", "Shoes?"),
    ("A", "TO-EAT1", "Eating them."),
    ("B", "FUNNY1", "Funny."),
    ("A", "$INDEX1 SMALL1", "🐕 It is small."),  # 14, 15
    ("B", "YOU1 TO-LIKE1", "You like it."),  # 16, 17
)
SISTER, DOG, GARDEN, SHOE = 1, 3, 7, 11
REASON = "the model thinks so"
# Each point's chain, name, antecedent, confidence and runners-up. The model has 14 wrong.
_LINKS = {
    0: ("c1", "A", None, 1.0, ()),
    2: ("c2", "SISTER1", SISTER, 0.9, ()),
    4: ("c3", "DOG1", DOG, 0.6, (SISTER,)),
    14: ("c2", "SISTER1", SISTER, 0.4, (DOG, GARDEN)),
    16: ("c1", "A", 0, 1.0, ()),
}


def story(name="story"):
    """Sign n lasts from 500n to 500n + 400 ms."""
    document = signed(" ".join(f"{signer}: {glosses}" for signer, glosses, _ in SCRIPT), name=name)
    signs = iter(document.signs)
    document.utterances = []
    for signer, glosses, text in SCRIPT:
        own = [next(signs) for _ in glosses.split()]
        times = own[0].start_ms, own[-1].end_ms
        document.utterances.append(Utterance(own, signer, *times, translations={"en": text}))
    for place, x in {2: 1.0, 4: -1.0, 14: -1.0}.items():
        document.signs[place].pose = HandPose((320 - 120 * x, 150), (320, 150), (x, 0), (0, 0))
    return document


def suggest(document):
    """Fixed labels for `story`, so that these tests do not change when the real models do."""
    signs, layer = document.signs, Layer(Author("model", "fixed"))
    for sign in signs:
        layer.put("upos", sign.id, "PRON" if sign.kind == "point" else "NOUN")
    for place, (chain, name, antecedent, confidence, others) in _LINKS.items():
        for sign in signs[place], signs[place if antecedent is None else antecedent]:
            layer.put("chain", sign.id, chain)
        layer.put("entity_name", chain, name)
        runners_up = tuple(Candidate(other, 0.2, "it is near") for other in others)
        layer.put("link", signs[place].id, Link(antecedent, reason=REASON, runners_up=runners_up))
        layer.put("confidence", signs[place].id, confidence)
        layer.put("function", signs[place].id, "pronoun")
    layer.put("draft_de", document.utterances[0].key, "Ein Entwurf des Modells.")
    document.layers = [*document.layers, layer]
    view.show(document)


class Fixed(Models):
    """Suggestions from a function, which do not follow corrections."""

    def __init__(self, project, annotate):
        super().__init__(project)
        self.annotate, self.names = annotate, {"resolver": "fixed"}


def add(project, *documents, annotate=suggest):
    """With `annotate=pipeline.annotate`, the real models suggest, and follow corrections."""
    models = Models(project) if annotate is pipeline.annotate else Fixed(project, annotate)
    with closing(models):
        intake = Intake(project, models)
        added = [intake.add_document(document) for document in documents]
    return [(each.name, each.status == "added") for each in added]


def ids(project, transcript=1):
    return [sign.id for sign in project.document(transcript).signs]


def give(project, name, /, transcript=1, **fields):
    """give(project, "Ana", chain={2: "x"}) sets labels in Ana's layer. Numbers are places."""
    person, signs = project.team.join(name), ids(project, transcript)
    wanted = {
        (field, signs[item] if isinstance(item, int) else item): Label(value)
        for field, values in fields.items()
        for item, value in values.items()
    }
    stored = project.labels(transcript, person.id)
    stored.write(Heading("a test", tab="another tab"), stored.read(), wanted)
    return person


def saved(project, name, field, transcript=1):
    """One field of what a person gave, as it is on disk: by place, or by chain."""
    labels = project.labels(transcript, project.team.named(name).id).read()[field]
    places = {id: place for place, id in enumerate(ids(project, transcript))}
    own = {item: label for item, label in labels.items() if label.origin != "carried"}
    return {places.get(item, item): label.value for item, label in own.items()}


def groups(project, name, transcript=1):
    """The places of each chain that a person made."""
    chains = saved(project, name, "chain", transcript)
    found = set(chains.values()) - {""}
    return sorted(sorted(place for place in chains if chains[place] == each) for each in found)


@contextmanager
def serving(project, host="127.0.0.1", port=0, names=(), models=None, **settings):
    with closing(Models(project, **(models or {}))) as chosen:
        server = Server(Workbench(project, chosen, **settings), host, port, names)
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        try:
            yield server
        finally:
            server.stop()
            thread.join()


def client(address, project=None, **options):
    """With a project, it may write."""
    headers = {"x-signloci": project.id} if project else {}
    options = {"trust_env": False, "verify": False, "timeout": 60, **options}
    return httpx.Client(base_url=address, headers=headers, **options)


class Tab:
    """What the page does, without a browser. Wherever a sign is meant, a number is its place."""

    def __init__(self, http, name="Ana", transcript=1, blind=False):
        self.http, self.tab, self.transcript = http, uuid.uuid4().hex, transcript
        self.layer = http.post("/api/layers", json={"name": name, "blind": blind}).json()["id"]
        self.path = f"/api/layers/{self.layer}/transcripts/{transcript}"
        self.view = {"stamp": "", "version": None}
        self.poll()

    def poll(self):
        self._take(self.http.get(f"{self.path}/view", params={"since": self.view["stamp"]}).json())
        return self

    def _take(self, news):
        if news["version"] != self.view["version"]:
            self.about = self.http.get(f"/api/transcripts/{self.transcript}").json()
            self.ids = [sign["id"] for sign in self.about["signs"]]
        for part in () if news.get("whole") else ("signs", "points", "entities", "drafts"):
            news[part] = {key: each for key, each in (self.view[part] | news[part]).items() if each}
        self.view = news
        if news["more"]:
            self.poll()

    def _named(self, parts):
        def named(key, part):
            if isinstance(part, list) and key != "words":
                return [named(key, each) for each in part]
            if isinstance(part, dict):
                return self._named(part)
            return self.ids[part] if type(part) is int and key != "opinion" else part

        return {key: named(key, part) for key, part in parts.items()}

    def begin(self, do, **parts):
        """An edit, made on what the tab shows now."""
        seen = {key: self.view[key] for key in ("version", "revision")}
        intent = {"do": do, **self._named(parts)}
        return {"key": uuid.uuid4().hex, "tab": self.tab, **seen, "intent": intent}

    def send(self, edit):
        reply = self.http.post(f"{self.path}/edits?since={self.view['stamp']}", json=edit)
        if reply.status_code == 204:
            self.poll()
        elif view := reply.json().get("view"):
            self._take(view)
        return reply

    def do(self, do, **parts):
        """Returns the edit's key."""
        reply = self.send(edit := self.begin(do, **parts))
        assert reply.is_success, reply.text
        return edit["key"]

    def accept(self, place, seen=True, **parts):
        """Press Enter on a point. Its suggestion's sign may have been out of sight."""
        top = self.point(place)["choices"][0]
        signs = [top["sign"]] if seen and "sign" in top else []
        parts = {"function": self.sign(place).get("function", ""), **parts}
        return self.do("answer", point=place, target=top["target"], signs=signs, **parts)

    def sign(self, place):
        return self.view["signs"].get(self.ids[place], {"by": {}})

    def point(self, place):
        return self.view["points"][self.ids[place]]

    def chain(self, place):
        return self.sign(place).get("chain", "")

    def entity(self, place):
        return self.view["entities"][self.chain(place)]

    def places(self, place, part="mentions"):
        """Of the signs in the same chain."""
        return [self.ids.index(id) for id in self.entity(place)[part]]

    def conflicts(self):
        return [(each["ours"], each["theirs"]) for each in self.poll().view["conflicts"]]


class Study:
    """A project with the real models, served in this process."""

    def __init__(self, path, **models):
        self.path, self._models, self._open = path, models, ExitStack()
        self.http = None
        self.serve()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._open.close()

    def serve(self, *paths, **choices):
        """Stop, and start again on these files. Open tabs stay open. Gives the remarks printed."""
        self._open.close()
        self.project = self._open.enter_context(Project(self.path, create=True))
        self.models = self._open.enter_context(closing(Models(self.project, **self._models)))
        self.workbench = Workbench(self.project, self.models, choices=choices)
        added = [each for path in paths for each in self.workbench.intake.add_path(path)]
        self._app = create_app(self.workbench)
        headers = {"x-signloci": self.project.id}
        self.http = self.http or TestClient(self._call, "http://127.0.0.1", headers=headers)
        return [remark for each in added for remark in each.remarks]

    async def _call(self, scope, receive, send):
        await self._app(scope, receive, send)

    def upload(self, name, content, **options):
        """Drop a file onto the page."""
        return self.http.post("/api/files", params={"name": name, **options}, content=content)

    def tab(self, name="Ana", transcript=1, blind=False):
        return Tab(self.http, name, transcript, blind)

    def export(self, path, layer=None, drafts=None, transcript=1):
        """Write a transcript, over any file that is there, and read it back."""
        person = export.choose_layer(self.project, layer)
        to = formats.format_of(path)
        job = export.Export(self.project, self.models, person, [transcript], to, drafts)
        [(_, self.remarks)] = job.write(path, is_folder=False, overwrite=True)
        return pipeline.read(path)


@contextmanager
def command(*arguments):
    """`signloci ARGUMENTS` as a process, and the address that it prints."""
    line = [sys.executable, "-m", "signloci", *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            address = run.stdout.readline().strip()
            assert address, run.stderr.read()
            yield run, address
        finally:
            run.kill()


def make_video(path, seconds=10, fps=25):
    """A small grey WebM video."""
    import av
    import numpy as np

    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libvpx", Fraction(fps), width=64, height=36, gop_size=5)
        for number in range(int(seconds * fps)):
            picture = np.full((36, 64, 3), 60 + number % 40, np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        container.mux(stream.encode())
    return path
