"""What the report holds, read as HTML. All signing here is invented."""

import io
from base64 import b64decode

import av
import pytest
from invented import signed
from lxml import html
from projects import make_video

from signloci import coref, pipeline, report
from signloci.document import Candidate, Document, Link, Media
from signloci.report import mistakes
from signloci.report.mistakes import Fault
from signloci.support.errors import SignlociError


def resolved(text, **options):
    document = signed(text, **options)
    coref.resolve(document, "paper")
    return document


def page_of(*documents, gold=None, frames=()):
    return html.document_fromstring(b"".join(report.dump(iter(documents), gold, frames)))


def texts(page, class_name):
    return [" ".join(each.text_content().split()) for each in page.find_class(class_name)]


def test_the_transcript_has_tags_chains_translations_and_reasons():
    document = resolved("CAT1 $INDEX1 TO-SLEEP1")
    document.signs[2].upos = "VERB"
    document.utterances[0].translations["en"] = "The cat sleeps."
    document.utterances[0].drafts["de"] = "Katze schläft"
    page = page_of(document)
    assert texts(page, "sign") == ["CAT11", "$INDEX11 CAT1", "TO-SLEEP1VERB"]
    assert texts(page, "translation") == ["The cat sleeps. en", "Katze schläft model’s draft de"]
    assert texts(page, "relations") == ["the point follows the noun +0.50"]
    assert "Linked to CAT1 A 0:00.0" in page.get_element_by_id("d1r1").text_content()


def test_runners_up_verbs_and_a_persons_labels():
    document = resolved("CAT1 $INDEX1 DOG1=rex TO-GIVE1")
    document.signs[1].link.runners_up = (Candidate(2, 0.25, "a noun after it"), Candidate(99, 0.1))
    document.signs[3].link = Link(arguments=("c1", "rex"))
    page = page_of(document)
    assert "Or DOG1 A 0:01.0 25%, a noun after it" in texts(page, "reason")
    assert texts(page, "sign")[2:] == ["DOG12✓", "TO-GIVE11 → 2"]


def test_it_speaks_plain_words_and_marks_a_corrected_tag():
    document = pipeline.annotate(signed("CAT1 $INDEX1 DOG1=h1ld7cdk TO-RUN1"))
    document.signs[3].human |= {"upos"}
    page = page_of(document)
    shown = page.find("body/main").text_content()
    assert "h1ld7cdk" not in shown
    assert "it is the noun just before the point" in "".join(texts(page, "relations"))
    assert "_" not in "".join(texts(page, "relations"))
    assert texts(page, "sign")[3] == "TO-RUN1VERB ✓"


def brightness(image):
    with av.open(io.BytesIO(b64decode(image.get("src").partition(",")[2]))) as picture:
        return next(picture.decode(video=0)).to_ndarray(format="rgb24").mean()


def test_a_mistake_has_video_frames_only_when_asked(tmp_path):
    """Frame n of the video has the brightness 60 + n % 40, and sign n is at 500n + 200 ms."""
    make_video(tmp_path / "tape.webm", seconds=3)
    document = resolved("OWL1 CAT1 $INDEX1")
    document.media, gold = [Media("tape.mpg", origin_ms=120)], [signed("OWL1=1 CAT1 $INDEX1=1")]
    document.path = str(tmp_path / "story.eaf")
    assert not page_of(document, gold=gold).xpath("//img")
    page = page_of(document, gold=gold, frames=[tmp_path])
    _, predicted, right = page.find_class("mistake")[0]
    seen = [[brightness(image) for image in side.iter("img")] for side in (predicted, right)]
    assert seen == [pytest.approx([80, 93], abs=2), pytest.approx([68, 93], abs=2)]
    assert "faces" in texts(page, "note")[0]


def test_frames_that_cannot_be_had_are_reported(tmp_path):
    document = resolved("CAT1 $INDEX1 DOG1 $INDEX1", name="story")
    assert "no video of this" in texts(page_of(document, frames=[tmp_path]), "note")[0]
    make_video(tmp_path / "story.webm", seconds=1)
    page = page_of(document, frames=[tmp_path])
    assert (len(page.xpath("//img")), texts(page, "note")[1][-8:]) == (1, "rame: 1.")
    (tmp_path / "story.webm").write_text("not a video")
    assert "have no frame: 2" in texts(page_of(document, frames=[tmp_path]), "note")[0]


def test_every_link_leads_somewhere_in_the_file():
    documents = [pipeline.annotate(pipeline.demo_document(), resolver="paper"), signed("WE1A")]
    page = page_of(*documents, gold=[pipeline.demo_document()])
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {link for *_, link, _ in page.iterlinks()} <= {f"#{each}" for each in ids}
    assert "The gold has no transcript of this name" in texts(page, "note")[-1]


def test_the_map_says_on_which_side_each_referent_is():
    page = page_of(resolved("CAT1 $INDEX1@200,150" + " TO-RUN1" * 10 + " DOG1 $INDEX1@430,150"))
    rows = [[cell.text_content() for cell in row] for row in page.xpath("//tbody/tr")]
    assert rows == [["1 CAT1", "1", "signer’s right"], ["2 DOG1", "1", "signer’s left"]]
    shapes = {dot.get("d").partition("m")[2] for dot in page.find_class("dot")}
    assert len(shapes) == 2


def test_without_pose_the_map_is_a_table_of_letters_or_absent():
    assert texts(page_of(resolved("fs-IDA IX-3p:i", convention="asl")), "held") == ["1 fs-IDA"]
    assert "there is no map" in page_of(resolved("CAT1 $INDEX1")).text_content()


def test_the_figure_is_the_body_where_it_was_seen_and_else_an_outline():
    document = pipeline.demo_document()
    figures = len(page_of(document).find_class("arms"))
    assert figures > 5
    for track in document.pose.values():
        track.points[:] = float("nan")
    page = page_of(document)
    assert (len(page.find_class("arms")), len(page.find_class("finger"))) == (0, figures)


def test_no_folder_of_the_users_is_given_away():
    document = resolved("CAT1 $INDEX1")
    document.path, document.notes = "/home/ida/story.eaf", ["No pose in /home/ida."]
    assert b"/home/ida" not in b"".join(report.dump([document]))


def test_an_empty_document():
    assert "no points and no chains" in page_of(Document(name="")).text_content()


@pytest.mark.parametrize(
    ("gold", "predicted", "antecedent", "fault"),
    [
        ([[0, 2]], [[0, 2]], 0, None),
        ([], [[2]], None, None),
        ([[0, 2]], [[0, 1, 2]], 0, None),
        ([[0, 2]], [[0, 1, 2]], 1, Fault.WRONG),
        ([[0, 2]], [[1, 2]], None, Fault.WRONG),
        ([[0, 2]], [], None, Fault.MISSED),
        ([[2]], [[1, 2]], 1, Fault.SPURIOUS),
        ([[0, 2, 3]], [[2, 3]], None, Fault.SPLIT),
    ],
)
def test_kinds_of_mistake(gold, predicted, antecedent, fault):
    signs = signed("CAT1 DOG1 $INDEX1 $INDEX1").signs
    signs[2].link = Link(antecedent)
    found = mistakes.find(signs, [2], mistakes.grouping(gold), mistakes.grouping(predicted))
    assert [mistake.fault for mistake in found] == ([fault] if fault else [])


def test_a_mistake_is_shown_side_by_side_with_a_figure_for_each_point():
    story = "$INDEX1@300,150 OWL1{0} $INDEX1@310,150{0}"
    page = page_of(resolved(story.format("")), gold=[signed(story.format("=1"))])
    _, predicted, gold = page.find_class("mistake")[-1]
    assert predicted.xpath(".//p[@class='passage']//b//text()") == ["$INDEX1", "$INDEX1"]
    assert gold.xpath(".//u//text()") == ["OWL1", "$INDEX1"]
    assert "the points are close in space +0.80" in predicted.text_content()
    assert (len(predicted.find_class("pose")), len(gold.find_class("pose"))) == (2, 1)


def test_gold_of_other_signs_is_an_error():
    with pytest.raises(SignlociError, match="same signs"):
        page_of(resolved("CAT1 $INDEX1"), gold=[signed("DOG1 $INDEX1")])


def test_dgs_coref_is_compared_by_its_protocol(cli, data, tmp_path):
    source, target = data / "dgs-coref" / "data.json", tmp_path / "report.html"
    options = ["--resolver", "paper", "--replace", "chain", "--gold", source]
    assert cli("annotate", source, "-o", target, *options).exit_code == 0
    cards = html.parse(target).getroot().find_class("mistake")
    glosses = {card.findtext(".//bdi").rstrip("*") for card in cards}
    assert "$INDEX1" in glosses
    assert glosses.isdisjoint({"I1", "I2", "YOU1", "MY1"})
