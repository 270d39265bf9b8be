"""Training and tagging, beside UDPipe on the same glosses."""

from functools import partial

from harness import Case, command
from msgspec.structs import replace

import signloci
from signloci import tagging
from signloci.experiments.tagging_peers import UDPipe


def tag_with_udpipe(model, sentences):
    """UDPipe's own work alone: its sentences are built beforehand."""
    for sentence in sentences:
        model.tag(sentence, "")


def cases(data, scratch):
    isignos, model = data / "isignos", scratch / "lse.tagger"
    tagged = isignos / "eslse_train_gloss_pos_tagged.txt"
    train = signloci.read_all(tagged, pose=False)
    size = f"iSignos, {len(train[0].signs):,} signs"
    yield Case("`train tagger`", "command", size, command("train", "tagger", tagged, "-o", model))

    tagging.train(train).save(model)
    tagger, udpipe = tagging.load(model), UDPipe(train)
    dev = signloci.read(isignos / "eslse_dev_gloss.txt", pose=False)
    for times in (1, 10, 100):
        document = replace(dev, utterances=dev.utterances * times)
        signs = len(document.signs)
        yield Case(
            "tag with a trained model",
            "library",
            f"iSignos dev × {times}, {signs:,} signs",
            partial(tagging.tag, document, tagger),
            "UDPipe",
            partial(tag_with_udpipe, udpipe.model, udpipe.sentences(document)),
            signs,
        )

    for name in ("dgs-corpus/1413703.eaf", "dgs-parallel/dgs_glosses_train_upper.txt.gz"):
        document = signloci.read(data / name, convention="dgs", pose=False)
        signs = len(document.signs)
        run = partial(tagging.tag, document)
        size = f"{document.name}, {signs:,} signs"
        yield Case("tag with no training", "library", size, run, units=signs)

    gold, output = isignos / "eslse_dev_gloss_pos_tagged.txt", scratch / "dev.conllu"
    tagging.tag(dev, tagger)
    signloci.write(dev, output)
    size = f"iSignos dev, {len(dev.signs):,} signs"
    yield Case("`score tags`", "command", size, command("score", "tags", gold, output))
