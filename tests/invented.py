"""Small invented documents, written as one string, for tests of coreference and the report."""

from itertools import groupby

from signloci import conventions
from signloci.conventions.linearize import linearize
from signloci.document import Document, HandPose, Sign, Utterance


def signed(text, convention="dgs", name="invented"):
    """`A: CAT1 $INDEX1@300,150 B: YOU1=me` gives signers, fingertips and a person's chains."""
    signer, signs = "A", []
    for word in text.split():
        if len(word) == 2 and word.endswith(":"):
            signer = word[0]
            continue
        word, labelled, chain = word.partition("=")
        gloss, _, tip = word.partition("@")
        start = 500 * len(signs)
        sign = Sign(gloss, signer, start, start + 400, chain=chain)
        if tip:
            x, y = map(float, tip.split(","))
            sign.pose = HandPose((x, y), (x, y + 10))
        if labelled:
            sign.human = frozenset({"chain"})
        signs.append(sign)
    turns = [list(turn) for _, turn in groupby(signs, lambda sign: sign.signer)]
    utterances = [Utterance(t, t[0].signer, t[0].start_ms, t[-1].end_ms) for t in turns]
    document = Document(name=name, utterances=utterances, extra={"linear": "yes"})
    linearize(document, conventions.load(convention))
    return document


def chains(document):
    """The places of each chain's signs, in order of first mention."""
    places = {sign: place for place, sign in enumerate(document.signs)}
    return [[places[sign] for sign in chain.signs] for chain in document.chains]
