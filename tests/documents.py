"""Arbitrary documents for property tests of the formats, and ways to compare documents."""

import msgspec
from hypothesis import strategies as st

import signloci
from signloci import formats
from signloci.document import (
    LABELS,
    Candidate,
    Document,
    Hand,
    HandPose,
    Layer,
    Link,
    Media,
    Sign,
    Signer,
    Utterance,
    fields,
    view,
)
from signloci.document.fields import DRAFT
from signloci.document.layers import MODEL, PERSON
from signloci.formats.options import ReadOptions

AWKWARD = [
    *("_", "a|b", "a=b", "%7C", "100%", "#1", "=X", "-PLUSPLUS", "'=X", "'", "(", "e1)", "d1.x"),
    *(" a", "a ", "a  b", "a\tb", "a\nb", "a\r\nb", "\u2028", "\xa0", "\x0b", '"', "\\", "￨"),
    *("APRIL1", "1-2", "007", "É", "E\u0301", "手", "🤟", "a,b;c", "c1", "c2", "_20_"),
]
KEYS = ["lemma", "head", "text", "sent_id", "text_es", "signer", "Notes", "gloss", "start_ms"]

words = st.sampled_from(AWKWARD) | st.text("AbÑ1-_ |=%\t\n\"'", min_size=1, max_size=5)
texts = st.just("") | words
times = st.none() | st.integers(0, 10**7)
fractions = st.none() | st.floats(0, 1)
extras = st.none() | st.dictionaries(st.sampled_from(KEYS) | words, texts, min_size=1, max_size=2)
languages = st.dictionaries(st.sampled_from(["es", "und", "pt-BR", "a b"]), texts, max_size=2)
points = st.tuples(st.floats(-999, 999), st.floats(-999, 999))
links = st.builds(
    Link,
    st.none() | st.just(0),
    st.just((("close", 0.5),)),
    texts,
    st.just((Candidate(0, 0.25, "a|b"),)),
)


@st.composite
def signs(draw, twinned=True):
    sign = Sign(draw(words), draw(texts), draw(times), draw(times), draw(st.sampled_from(Hand)))
    for field in draw(st.sets(st.sampled_from(["id", "second_gloss", "mouthing", "role_shift"]))):
        setattr(sign, field, draw(words))
    sign.extra = draw(extras)
    sign.pose = draw(st.none() | st.builds(HandPose, points, points))
    if twinned and draw(st.integers(0, 4)) == 4:
        sign.twin = draw(signs(twinned=False))
    return sign


utterances = st.builds(
    Utterance,
    *(
        st.lists(signs(), max_size=3),
        texts,
        times,
        times,
        texts,
        languages,
        st.builds(dict),
        extras,
    ),
)
transcripts = st.builds(
    Document,
    name=texts,
    utterances=st.lists(utterances, max_size=3),
    convention=st.sampled_from(["", "dgs", "mine"]),
    language=texts,
    signers=st.dictionaries(texts, st.builds(Signer, texts, st.sampled_from(Hand)), max_size=2),
    media=st.lists(st.builds(Media, words, texts, st.integers(0, 9999), texts), max_size=1),
    tiers=st.dictionaries(words, texts, max_size=2),
    extra=st.dictionaries(words, texts, max_size=1).map(lambda extra: extra | {"linear": "yes"}),
)


def values_of(field):
    return st.sampled_from(("", *field.values)) if field.values else texts.map(field.normal)


@st.composite
def labelled(draw, transcript):
    """With a model's layer and a person's."""
    document = draw(transcript)
    signs = document.signs
    view.identify(document, document.signs_and_twins)
    model, person = Layer(MODEL), Layer(PERSON)
    names = st.sets(st.sampled_from(sorted(LABELS.keys() - {"mentions"})), max_size=4)
    for sign in signs:
        for layer in (model, person):
            for name in sorted(draw(names)):
                layer.put(name, sign.id, draw(values_of(LABELS[name])))
        model.put("link", sign.id, draw(st.none() | links))
        model.put("confidence", sign.id, draw(fractions))
        model.put("tag_confidence", sign.id, draw(fractions))
    for utterance in document.utterances:
        for layer in (model, person):
            for language, text in draw(languages).items():
                layer.put(DRAFT + language, utterance.key, fields.plain(text))
    document.layers = [model, person]
    view.show(document)
    document.signers = {sign.signer: Signer() for sign in signs} | document.signers
    return document


documents = labelled(transcripts)


def plain(value):
    """Documents compare by identity. This gives all their fields as data that compares by value."""
    if isinstance(value, msgspec.Struct):
        return {
            field: plain(getattr(value, field))
            for field in value.__struct_fields__
            if field not in ("layers", "shown", "history", "key")
        }
    return [plain(each) for each in value] if isinstance(value, list | tuple) else value


def dumped(documents, name):
    return b"".join(formats.dump(documents, name))


def round_trip(documents, path):
    path.write_bytes(dumped(documents, formats.format_of(path)))
    return formats.read(path, ReadOptions())


def lines(document):
    return [" ".join(sign.gloss for sign in each.signs) for each in document.utterances]


def checked(source):
    """The labels that count as a person's in a document or file, by place and field."""
    document = source if isinstance(source, Document) else signloci.read(source)
    places = enumerate(document.signs)
    return {(place, name): sign.label(name) for place, sign in places for name in sign.human}
