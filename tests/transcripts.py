"""Invented transcripts for questions about a corpus, typed as a line for each utterance."""

from pathlib import Path

from eafs import eaf_text

import signloci
from signloci import Document, Sign, Utterance
from signloci.document import Signer


def invented(name, *lines, participants=None, human=("upos", "chain")):
    """`"A: HOUSE/NOUN/c1 IX/PRON/c1"`. Signs take 400 ms, and start every 500 ms."""
    utterances, time = [], 0
    for line in lines:
        signer, _, tokens = line.partition(": ")
        signs = []
        for token in tokens.split():
            gloss, upos, chain, *_ = *token.split("/"), "", ""
            signs.append(Sign(gloss, signer, time, time + 400, upos=upos, chain=chain))
            signs[-1].human = frozenset(human)
            time += 500
        utterances.append(Utterance(signs, signer, signs[0].start_ms, signs[-1].end_ms))
        time += 1000
    signers = {
        each.signer: Signer((participants or {}).get(each.signer, "")) for each in utterances
    }
    return Document(name=name, utterances=utterances, signers=signers)


def saved(path, *lines, **options):
    signloci.write(invented(Path(path).stem, *lines, **options), path, overwrite=True)
    return path


def elan(path, glosses, more=None, **options):
    """An ELAN file with DGS tier names. `glosses` gives each signer's, a second apart."""
    spans = {
        f"Lexem_Gebärde_r_{signer}": [
            (1000 * place, 1000 * place + 800, gloss) for place, gloss in enumerate(text.split())
        ]
        for signer, text in glosses.items()
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(eaf_text(spans | (more or {}), **options), "utf-8")
    return path
