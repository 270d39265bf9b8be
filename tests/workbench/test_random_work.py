"""Random work by two people and in the file, with what must hold after any step."""

import random

import pytest
from projects import Study

from signloci import pipeline

STEPS = 14


def checked(document):
    return {
        (place, field): sign.label(field)
        for place, sign in enumerate(document.signs)
        for field in sign.human
    }


def edit(tab, draw):
    """Any edit that the page offers. Returns its key."""
    points = [place for place, id in enumerate(tab.ids) if id in tab.view["points"]]
    point, signs = draw.choice(points), draw.sample(range(len(tab.ids)), 2)
    entities = sorted(tab.view["entities"])
    options = [
        ("answer", {"point": point, "signs": signs[: draw.randint(1, 2)], "certainty": "very"}),
        ("answer", {"point": point, "signs": [draw.choice(points)]}),
        ("answer", {"point": point, "target": {"signer": draw.choice("AB")}}),
        ("answer", {"point": point, "target": {draw.choice(["nothing", "unnamed"]): True}}),
        ("link", {"sign": signs[0], "to": signs[1]}),
        ("set", {"sign": signs[0], "field": "upos", "value": draw.choice(["X", "ADJ", ""])}),
    ]
    for choice in tab.point(point).get("choices", ()):
        options.append(("answer", {"point": point, "target": choice["target"]}))
    if len(entities) > 1:
        entity, other = draw.sample(entities, 2)
        member = draw.choice(tab.view["entities"][entity]["mentions"])
        options += [
            ("rename", {"entity": entity, "name": f"name {draw.randrange(1000)}"}),
            ("merge", {"entity": entity, "into": {"entity": other}}),
            ("split", {"entity": entity, "signs": [member]}),
            ("move", {"sign": signs[0], "target": {"entity": entity}}),
            ("unlink", {"sign": member}),
            ("accept", {"signs": [member], "seen": tab.ids}),
        ]
    do, parts = draw.choice(options)
    return tab.do(do, **parts)


def shown(tab):
    return {part: tab.poll().view[part] for part in ("signs", "points", "entities")}


@pytest.mark.parametrize("seed", range(8))
def test_exports_restarts_and_undoing_change_no_persons_label(seed, tmp_path):
    draw = random.Random(seed)
    to = draw.choice(["eaf", "csv", "conllu", "jsonl"])
    pipeline.write(pipeline.demo_document(), path := tmp_path / f"sample.{to}")
    with Study(tmp_path / "study.signloci") as study:
        study.serve(path)
        tab = study.tab(blind=seed % 3 == 2)
        for step in range(STEPS):
            before, key = shown(tab), edit(tab, draw)
            if draw.random() < 0.2:
                tab.do("undo", edit=key)
                assert shown(tab) == before
            if draw.random() < 0.25:
                expected = checked(study.export(tmp_path / f"{step}.jsonl"))
                assert checked(study.export(tmp_path / f"kept.{to}")) == expected
                assert checked(study.export(path)) == expected
                study.serve(path)
                assert tab.conflicts() == []
                assert checked(study.export(tmp_path / f"{step}-again.jsonl")) == expected
        expected = checked(study.export(tmp_path / "all.jsonl"))
        assert checked(study.export(tmp_path / "own.jsonl", drafts=False)) == expected
