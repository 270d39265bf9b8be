"""Workbench projects of invented signing, and servers for them."""

import subprocess
import sys
import threading
import uuid
from contextlib import contextmanager
from fractions import Fraction

import httpx
from invented import signed

from signloci.document import Candidate, HandPose, Link, Utterance
from signloci.workbench import edits
from signloci.workbench.server import Server
from signloci.workbench.service import Settings, Workbench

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
    signs = document.signs
    for sign in signs:
        sign.upos = "PRON" if sign.kind == "point" else "NOUN"
    for place, (chain, name, antecedent, confidence, others) in _LINKS.items():
        for sign in signs[place], signs[place if antecedent is None else antecedent]:
            sign.chain, sign.referent = chain, name
        runners_up = tuple(Candidate(other, 0.2, "it is near") for other in others)
        signs[place].link = Link(antecedent, reason=REASON, runners_up=runners_up)
        signs[place].confidence, signs[place].function = confidence, "pronoun"
    document.utterances[0].drafts = {"de": "Ein Entwurf des Modells."}


def add(project, *documents, annotate=suggest):
    return [(added.name, added.is_new) for added in project.add(documents, annotate)]


def edit(*changes, key=None):
    """An edit as the page sends it, from (field, item, value) or (field, item, value, before)."""

    def label(value):
        return None if value is None else [value, "given"]

    rows = [(*change, None)[:4] for change in changes]
    return {
        "key": key or uuid.uuid4().hex,
        "title": "a test",
        "changes": [
            {"field": field, "item": str(item), "before": label(before), "after": label(value)}
            for field, item, value, before in rows
        ],
    }


def give(project, name, /, transcript=1, **fields):
    """give(project, "Ana", chain={2: "x"}) sets labels in Ana's layer."""
    layer = project.join(name)
    now = edits.labels(project, transcript, layer.id)
    changes = [
        edits.Change(field, str(item), now[field].get(str(item)), edits.Label(value, "given"))
        for field, values in fields.items()
        for item, value in values.items()
    ]
    edits.save(project, transcript, layer, edits.Edit(uuid.uuid4().hex, "a test", changes))
    return layer


def saved(project, name, field, transcript=1):
    """One field of a layer as it is on disk, by place or chain."""
    labels = edits.labels(project, transcript, project.layer_named(name).id)[field]
    return {int(item) if item.isdigit() else item: label.value for item, label in labels.items()}


def groups(project, name):
    """The places of each chain that a person made."""
    chains = saved(project, name, "chain")
    ids = set(chains.values()) - {""}
    return sorted(sorted(place for place in chains if chains[place] == each) for each in ids)


@contextmanager
def serving(project, host="127.0.0.1", port=0, names=(), **settings):
    server = Server(Workbench(project, Settings(**settings)), host, port, names)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()


def client(address, **options):
    headers = {"x-signloci": "1"}
    options = {"trust_env": False, "verify": False, "timeout": 60, **options}
    return httpx.Client(base_url=address, headers=headers, **options)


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
        for number in range(seconds * fps):
            picture = np.full((36, 64, 3), 60 + number % 40, np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        container.mux(stream.encode())
    return path
