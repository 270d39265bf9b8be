"""Results on real corpora, against counts made separately from the XML with pympi."""

import re
from collections import Counter
from itertools import pairwise

import pympi
import pytest

import signloci

pytestmark = pytest.mark.filterwarnings("ignore:.*[Nn]o pose", "ignore:Parsing unknown version")


@pytest.fixture(scope="module")
def dgs(data):
    """A row for each gloss, with the mouthing of its signer that overlaps it most."""
    rows = []
    for path in sorted((data / "dgs-corpus").glob("*.eaf")):
        eaf = pympi.Eaf(path)
        for tier in eaf.get_tier_names():
            if tier.startswith("Lexem_Gebärde_"):
                person = eaf.get_parameters_for_tier(tier)["PARTICIPANT"]
                mouthings = sorted(
                    eaf.get_annotation_data_for_tier(f"Mundbild_Mundgestik_{tier[-1]}")
                )
                for start, end, gloss in eaf.get_annotation_data_for_tier(tier):
                    overlaps = [
                        (min(end, e) - max(start, s), text.strip())
                        for s, e, text in mouthings
                        if s < end and start < e
                    ]
                    _, text = max(overlaps, key=lambda each: each[0], default=(0, None))
                    rows.append((path.stem, person, start, end, gloss, text))
    return rows


def test_the_table_has_each_dgs_gloss_once_with_its_signers_mouthing(data, dgs):
    tier = "Mundbild_Mundgestik"
    frame = signloci.table(data / "dgs-corpus", tier=tier, annotate=False)
    ours = frame.select("document", "participant", "start_ms", "end_ms", "gloss", tier).rows()
    assert len(ours) > 4000 and Counter(ours) == Counter(dgs)


def test_index_signs_by_participant(data, dgs):
    where = r'[gloss="\$INDEX.*"]'
    frame = signloci.count(data / "dgs-corpus", where=where, by="participant", annotate=False)
    signs = Counter(row[1] for row in dgs)
    points = Counter(row[1] for row in dgs if row[4].startswith("$INDEX"))
    assert frame.select("participant", "count", "signs", "per_1000_signs").rows() == [
        (person, points[person], size, pytest.approx(1000 * points[person] / size, abs=1e-4))
        for person, size in sorted(signs.items())
    ]


def test_a_sequence_stays_with_its_signer(data, dgs):
    expected = {
        one[:3]
        for one, other in pairwise(sorted(row[:5] for row in dgs))
        if one[:2] == other[:2] and re.match(r"ICH\d", one[4]) and other[4].startswith("$GEST")
    }
    found = signloci.search(r'"ICH\d.*" "\$GEST.*"', data / "dgs-corpus", annotate=False)
    ours = set(found.select("document", "participant", "start_ms").rows())
    # Of two signs that start together the dominant hand's comes first, which pympi cannot know.
    together = {start for start, signs in Counter(row[:3] for row in dgs).items() if signs > 1}
    assert len(expected - together) > 10 and ours - together == expected - together


def test_swedish_signers_and_their_points(data):
    """A sign that is typed on both hands counts once."""
    expected = Counter()
    for path in (data / "sslc").glob("*.eaf"):
        eaf = pympi.Eaf(path)
        for signer in "S1", "S2":
            tiers = [f"Glosa_{hand} {signer}" for hand in ("DH", "NonDH")]
            one, other = (
                [each for each in eaf.get_annotation_data_for_tier(tier) if each[2] == "PRO1"]
                if tier in eaf.get_tier_names()
                else []
                for tier in tiers
            )
            alone = [b for b in other if not any(a[0] < b[1] and b[0] < a[1] for a in one)]
            expected[f"{path.stem}:{signer}"] += len(one) + len(alone)
    frame = signloci.count(data / "sslc", where='"PRO1"', by="participant", annotate=False)
    assert +Counter(dict(frame.select("participant", "count").rows())) == +expected
    assert sum(expected.values()) > 100
