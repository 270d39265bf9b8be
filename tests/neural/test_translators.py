"""The neural translators, on a tiny invented language."""

import json
from itertools import product

import pytest
import torch

from signloci import SignlociError, translation
from signloci.translation import Direction, Example, Sentence, Settings
from signloci.translation.neural import beam
from signloci.translation.neural.network import END, FEATURES, START, Network

NOUNS = {"GATO": "gato", "PERRO": "perro", "NIÑO": "niño", "TÍO": "tío"}
VERBS = {"VER": "ve", "BUSCAR": "busca"}
EXAMPLES = [
    Example(
        Sentence((who, whom, verb), ("NOUN", "NOUN", "VERB")),
        Sentence(("el", NOUNS[who], VERBS[verb], "al", NOUNS[whom])),
    )
    for who, whom, verb in product(NOUNS, NOUNS, VERBS)
]


def train(examples=EXAMPLES, *, dev=(), silver=(), report=lambda *_: None, **settings):
    settings = Settings(direction=Direction.GLOSS2TEXT, **{"size": 32, "epochs": 4} | settings)
    return translation.train(examples, settings, "lstm", dev=dev, silver=silver, report=report)


def weights(translator):
    return translator.engine.parts()["weights.safetensors"]


def test_it_learns_to_reorder_unseen_sentences_and_survives_saving(tmp_path):
    held = EXAMPLES[3::9]
    train([each for each in EXAMPLES if each not in held] * 8, epochs=30).save(tmp_path / "m")
    lines = [" ".join(each.glosses.tokens) for each in held]
    assert translation.load(tmp_path / "m").translate(["", *lines]) == [
        "",
        *(" ".join(each.text.tokens) for each in held),
    ]


@pytest.mark.parametrize("features", FEATURES)
def test_tags_tell_a_noun_from_a_verb_unless_they_are_left_out(features):
    senses = {"NOUN": "silla", "VERB": "sentarse"}
    examples = [
        Example(Sentence(("SILLA",), (tag,)), Sentence((word,))) for tag, word in senses.items()
    ]
    translator = train(examples * 64, features=features, epochs=25)
    found = translator.translate([f"SILLA￨{tag}" for tag in senses])
    assert (found == list(senses.values())) == (features != "none")


def test_glosses_are_not_tagged_by_a_stand_in_for_the_users_own_convention(cli, tmp_path):
    (rules := tmp_path / "mine.toml").write_text('extends = "lse"')
    train(features="sum", convention=str(rules)).save(model := tmp_path / "m")
    translate = ("translate", "--model", model)
    assert "with --convention" in cli(*translate, stdin="GATO PERRO VER").stderr
    assert cli(*translate, "--convention", rules, stdin="GATO PERRO VER").exit_code == 0
    assert cli(*translate, stdin="GATO￨NOUN PERRO￨NOUN VER￨VERB").exit_code == 0


def test_features_need_tags():
    with pytest.raises(SignlociError, match="needs parts of speech"):
        train([Example(Sentence(("GATO",)), Sentence(("gato",)))], features="sum")


def test_the_seed_decides_the_model():
    assert weights(train(seed=5)) == weights(train(seed=5)) != weights(train(seed=6))


@pytest.mark.parametrize("stage", ["Pretraining", "Training"])
def test_a_broken_off_run_resumes_to_the_same_model(tmp_path, stage):
    options = {"examples": EXAMPLES * 2, "silver": EXAMPLES * 3, "dev": EXAMPLES[:5]}
    steps = []

    def interrupt(task, done, total):
        if task == stage and done == total - 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(**options, checkpoint=tmp_path / "c", report=interrupt)
    resumed = train(**options, checkpoint=tmp_path / "c", report=lambda *step: steps.append(step))
    assert steps[0][0] == stage and steps[0][1] > 1
    assert weights(resumed) == weights(train(**options))


def test_a_checkpoint_of_other_settings_or_a_damaged_one_is_not_resumed(tmp_path):
    train(seed=1, checkpoint=tmp_path / "c")
    assert weights(train(seed=2, checkpoint=tmp_path / "c")) == weights(train(seed=2))
    (tmp_path / "c").write_bytes(b"cut")
    assert weights(train(seed=2, checkpoint=tmp_path / "c")) == weights(train(seed=2))


def test_the_epoch_with_the_best_dev_bleu_is_kept(monkeypatch):
    from signloci.translation.neural import training

    seen = []

    def right_only_at_second_epoch(learner, sources, width, report=None):
        seen.append(learner.parts()["weights.safetensors"])
        return [EXAMPLES[0].text.tokens if len(seen) == 2 else ("no",)]

    monkeypatch.setattr(training, "translate", right_only_at_second_epoch)
    assert weights(train(dev=EXAMPLES[:1])) == seen[1] != seen[-1]


def test_a_time_limit_ends_training():
    steps = []
    train(epochs=100_000, minutes=0.001, report=lambda *step: steps.append(step))
    assert len(steps) < 100_000 and steps[-1][1] == steps[-1][2]


@pytest.mark.parametrize("seed", range(3))
def test_a_wide_beam_finds_what_trying_every_output_finds(seed):
    torch.manual_seed(seed)
    network = Network(words=6, tags=4, targets=6, size=8, features="none").eval()
    words = torch.tensor([[4, 0, 0], [5, 4, 5]])
    outputs = [list(ids) for length in range(1, 14) for ids in product((4, 5), repeat=length)]

    @torch.no_grad()
    def mean_score(batch):
        targets = torch.tensor([[START, *ids, END] for ids in batch])
        source = words[:1, :1].expand(len(batch), 1)
        memory, state = network.encode(source, source * 0)
        scores = network.logits(network.decode(targets[:, :-1], state, memory)[0]).log_softmax(-1)
        steps = scores.gather(2, targets[:, 1:, None])[..., 0]
        if len(batch[0]) == 13:  # the longest allowed for one source token ends at no cost
            steps[:, -1] = 0
        return steps.mean(1).tolist()

    by_length = [[ids for ids in outputs if len(ids) == length] for length in range(1, 14)]
    best = max(
        zip((score for batch in by_length for score in mean_score(batch)), outputs, strict=True)
    )
    assert beam.search(network, words[:1], words[:1] * 0, width=2**14)[0] == best[1]
    assert (
        beam.search(network, words, words * 0, 3)[0]
        == beam.search(network, words[:1, :1], words[:1, :1] * 0, 3)[0]
    )


def test_a_model_whose_weights_do_not_fit_is_a_clear_error(tmp_path):
    translator = train()
    parts = translator.engine.parts()
    shape = json.loads(parts["shape.json"]) | {"size": 1_000_000}
    translator.engine.parts = lambda: parts | {"shape.json": json.dumps(shape).encode()}
    translator.save(tmp_path / "m")
    with pytest.raises(SignlociError, match="damaged"):
        translation.load(tmp_path / "m")


def test_all_22_rows_of_table_2_run_and_resume(data, tmp_path, cli):
    arguments = ("reproduce", "translation", "--quick", "--data", data, "-o", tmp_path)
    found = json.loads(cli(*arguments, "--json").stdout)
    rows = found["rows"]
    assert (found["split"], len(rows)) == ("test", 22)
    assert [row["bleu_p"] is None for row in rows] == [row["features"] == "none" for row in rows]
    assert [len(row["seeds"]) for row in found["default"]] == [3, 3]
    gold = (data / "isignos" / "eslse_test_gloss.txt").read_text("utf-8").splitlines()[:40]
    for name in "given-none-plain", "default-1", "default-2", "default-3":
        (kept,) = tmp_path.rglob(f"text2gloss-{name}.txt")
        kept.write_text("\n".join(gold) + "\n", "utf-8")
    printed = cli(*arguments, "--direction", "text2gloss").stdout
    assert "100.0 (10.1)" in printed
    assert "100.0 (12.1)" in printed
