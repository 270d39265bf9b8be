"""A correction that is made by one route arrives by each of the others, with its author."""

from itertools import product

import pytest
from by_hand import FORMATS, opened
from documents import checked
from projects import Study

import signloci

ROUTES = (*FORMATS, "library", "workbench")
CAT, LAST_POINT = 0, 6


def typed(document):
    """A point moved to another chain, a new tag, a new function and an emptied one."""
    return {
        (LAST_POINT, "chain"): document.signs[CAT].chain,
        (2, "upos"): "PROPN",
        (4, "function"): "locative",
        (1, "function"): "",
    }


def correct(route, source, annotate):
    """The file that comes of correcting by this route, and the corrections."""
    annotate(source, path := source.with_name(f"first.{route if route in FORMATS else 'eaf'}"))
    document = signloci.read(path)
    corrections = typed(document)
    assert all(document.signs[at].label(name) != new for (at, name), new in corrections.items())
    if route == "workbench":
        with Study(source.with_name("first.signloci")) as study:
            study.serve(path)
            tab = study.tab()
            for (place, field), value in corrections.items():
                if field == "chain":
                    tab.do("move", sign=place, target={"entity": tab.chain(CAT)})
                else:
                    tab.do("set", sign=place, field=field, value=value)
            corrections[LAST_POINT, "referent"] = "CAT"  # the person chose it by that name
            study.export(path := source.with_name("exported.eaf"))
    elif route == "library":
        for (place, field), value in corrections.items():
            setattr(document.signs[place], field, value)
        signloci.write(document, path := source.with_name("written.jsonl"))
    else:
        for (place, field), value in corrections.items():
            opened(path).label(place, field, value)
    return path, corrections


@pytest.mark.parametrize(("first", "second"), list(product(ROUTES, repeat=2)))
def test_a_correction_arrives_with_its_author(given, annotate, first, second):
    source = given("story.csv")
    path, corrections = correct(first, source, annotate)
    if second == "workbench":
        with Study(source.with_name("second.signloci")) as study:
            study.serve(path)
            tab = study.tab()
            signs = [tab.sign(place) for place in range(len(tab.ids))]
        shown = {
            (place, field): sign.get(field, "")
            for place, sign in enumerate(signs)
            for field, author in sign["by"].items()
            if author != "model"
        }
        assert shown == corrections
        assert signs[LAST_POINT]["chain"] == signs[CAT]["chain"]
        return
    if second == "library":
        arrived = signloci.annotate(signloci.read(path))
    else:
        annotate(path, path := source.with_name(f"second.{second}"))
        arrived = signloci.read(path)
    assert checked(arrived) == corrections
    assert arrived.signs[LAST_POINT].chain == arrived.signs[CAT].chain
    assert arrived.signs[LAST_POINT].referent == "CAT"
