"""Training, translating, the rules and silver data, and the scores beside their peers."""

from functools import partial
from types import SimpleNamespace

from harness import Case, command
from nltk.translate.meteor_score import single_meteor_score
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU, CHRF

from signloci import pairs, translation
from signloci.metrics.translation import score
from signloci.support import files
from signloci.translation import rules

CORPORA = {
    "iSignos": ("isignos/eslse_{}_gloss.txt", "isignos/eslse_{}_es.txt"),
    "DGS": ("dgs-parallel/dgs_glosses_{}_upper.txt.gz", "dgs-parallel/german_{}.txt.gz"),
}


def peers_score(gold, predicted):
    """The same four metrics, with intervals for the two that sacreBLEU has."""
    for metric in (BLEU(tokenize="intl"), CHRF()):
        metric.corpus_score(predicted, [gold], n_bootstrap=1000)
    rouge, nothing = RougeScorer(["rougeL"]), SimpleNamespace(stem=str, synsets=lambda word: [])
    for wanted, given in zip(gold, predicted, strict=True):
        rouge.score(wanted, given)
        single_meteor_score(wanted.split(), given.split(), stemmer=nothing, wordnet=nothing)


def translate(model, lines):
    return translation.load(model).translate(lines)


def cases(data, scratch):
    for corpus, names in CORPORA.items():
        training = [data / name.format("train") for name in names]
        for direction, name in zip(("gloss2text", "text2gloss"), names, strict=True):
            model, dev = scratch / f"{corpus}-{direction}", data / name.format("dev")
            train = command("train", "translator", *training, "--direction", direction, "-o", model)
            size = f"{len(files.read_lines(training[0])):,} pairs of {corpus}"
            yield Case(f"train a translator, {direction}", "command", size, train)
            if not model.exists():  # the case above was not chosen
                train()
            lines = files.read_lines(dev)
            work, size = f"translate, {direction}", f"{len(lines):,} lines of {corpus}"
            yield Case(work, "library", size, partial(translate, model, lines), units=len(lines))
            run = command("translate", "--model", model, dev)
            yield Case(work, "command", size, run, units=len(lines))

    for name in ("isignos/eslse_dev_es.txt", "spanish/tatoeba.txt.gz"):
        lines = files.read_lines(data / name)
        size = f"{len(lines):,} lines"
        run = partial(rules.load("lse").translate, lines)
        yield Case("translate by rules", "library", size, run, units=len(lines))
        shortened = [line.rpartition(" ")[0] for line in lines]
        ours, theirs = (partial(scorer, lines, shortened) for scorer in (score, peers_score))
        yield Case(
            "score translation", "library", size, ours, "sacreBLEU, NLTK, rouge-score", theirs
        )

    silver = partial(pairs.silver, [data / "spanish/ancora.conllu.gz"])
    yield Case("silver data", "library", "all of AnCora", silver)
