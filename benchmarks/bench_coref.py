"""Both resolvers, coreference scores beside scorch, and the report. The input is random."""

import random
import subprocess
import sys
from functools import partial

import scorch.scores
from harness import Case, command

from signloci import conventions, coref, pipeline, report
from signloci.conventions.linearize import linearize
from signloci.document import Document, HandPose, Sign, Utterance
from signloci.metrics.coref import Scores, score

# A fifth of the signs are points, as in DGS conversation.
GLOSSES = ["I1"] * 4 + ["YOU1"] + ["$INDEX1"] * 3 + ["TO-GO1"] * 10 + ["CAT1"] * 22
SCORCH = [getattr(scorch.scores, m) for m in ("muc", "b_cubed", "ceaf_m", "ceaf_e", "blanc")]


def conversation(signs, with_pose):
    chance = random.Random(signs)

    def sign(signer):
        tip = (chance.gauss(310, 50), chance.gauss(170, 35))
        return Sign(chance.choice(GLOSSES), signer, pose=HandPose(tip, tip) if with_pose else None)

    turns = chance.choices("AB", k=signs // 8)
    utterances = [Utterance([sign(signer) for _ in range(8)], signer) for signer in turns]
    document = Document(name="random", utterances=utterances)
    linearize(document, conventions.load("dgs"))
    return document


def labels(mentions, seed):
    """Gold chains of about five mentions, and a prediction that moves one mention in five."""
    chance = random.Random(seed)
    gold = [chance.randrange(mentions // 5) for _ in range(mentions)]
    return gold, [chance.choice(gold) if chance.random() < 0.2 else chain for chain in gold]


def clusters(chain_of):
    chains = {}
    for mention, chain in enumerate(chain_of):
        chains.setdefault(chain, set()).add(mention)
    return list(chains.values())


def ours(documents):
    return sum((score(*pair) for pair in documents), Scores())


def theirs(documents):
    return [metric(*pair) for pair in documents for metric in SCORCH]


def score_files(documents, scratch):
    """Both start from CoNLL-2012, which scorch first converts to its own JSON."""
    lines, folders = [], [scratch / "gold", scratch / "predicted"]
    for side, folder in enumerate(folders):
        folder.mkdir()
        written = []
        for number, pair in enumerate(documents):
            signs = [Sign("CAT1", chain=str(chain)) for chain in pair[side]]
            written.append(Document(name=str(number), utterances=[Utterance(signs)]))
        pipeline.write(written, path := folder.with_suffix(".conll"))
        lines.append([sys.executable, "-m", "scorch.conll", path, folder])
    lines.append([sys.executable, "-m", "scorch.main", *folders])
    run = command("score", "coref", scratch / "gold.conll", scratch / "predicted.conll")
    return run, lambda: [subprocess.run(line, check=True, capture_output=True) for line in lines]


def cases(data, scratch):
    for signs in (1_000, 100_000):
        for with_pose in (False, True):
            document = conversation(signs, with_pose)
            size = f"{signs:,} signs{', pose' if with_pose else ''}"
            run = partial(coref.resolve, document, "paper")
            yield Case("the paper's resolver", "library", size, run, units=signs)
            run = partial(coref.resolve, document)
            yield Case("the locus tracker", "library", size, run, units=signs)
    for signs in (2_000, 20_000):
        document = conversation(signs, with_pose=True)
        coref.resolve(document, "paper")
        run = partial(lambda each: b"".join(report.dump([each])), document)
        yield Case("write the report", "library", f"{signs:,} signs", run, units=signs)
    for count, mentions in ((1_000, 100), (100, 1_000)):
        documents = [labels(mentions, seed) for seed in range(count)]
        pairs = [tuple(map(clusters, pair)) for pair in documents]
        size = f"{count:,} documents of {mentions:,} mentions"
        run, peer = partial(ours, pairs), partial(theirs, pairs)
        yield Case("score coreference", "library", size, run, "scorch", peer)
    run, peer = score_files(documents, scratch)
    yield Case("score coreference", "command", size, run, "scorch", peer)
    for mentions in (100_000, 1_000_000):
        run = partial(score, *map(clusters, labels(mentions, 0)))
        yield Case("score coreference", "library", f"one document of {mentions:,} mentions", run)
