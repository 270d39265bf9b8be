"""The transcript, and beside it the chains with the reason for each link."""

import re
from collections.abc import Iterator
from itertools import count

from signloci.document import Kind, Sign, Utterance
from signloci.report.figures import pose_figure
from signloci.report.markup import Content, Html, counted, tag
from signloci.report.sheet import Sheet, clock, is_index

_LANGUAGE = re.compile(r"(?!und$)[a-z]{2,3}")


def transcript(sheet: Sheet, *, has_gold: bool) -> Html:
    """Any video frames stand beside each point, unless there is a gold: then at the mistakes."""
    places = count()
    rows = [
        _utterance(sheet, utterance, [next(places) for _ in utterance.signs])
        for utterance in sheet.document.utterances
    ]
    about = (
        "Boxed signs are points or belong to a chain: choose one to see why. Under each gloss "
        "stands its part of speech. A tag or a chain marked ✓ was given by a person."
    )
    return tag(
        "div.columns",
        tag(
            "section",
            tag("h2", "Transcript", id=f"{sheet.anchor}-transcript"),
            tag("p.about", about),
            tag("ol.utterances", rows),
        ),
        tag("section.panel", tag("h2", "Chains and reasons"), _chains(sheet, not has_gold)),
    )


def _utterance(sheet: Sheet, utterance: Utterance, places: list[int]) -> Html:
    who = tag("div.who", tag("b", utterance.signer), " ", tag("small", clock(utterance.start_ms)))
    signs = tag("div.signs", (_sign(sheet, place) for place in places))
    return tag("li", who, tag("div", signs, translations(utterance)))


def translations(utterance: Utterance) -> Iterator[Content]:
    for mark, texts in (("", utterance.translations), ("model’s draft ", utterance.drafts)):
        for language, text in texts.items():
            code = language if _LANGUAGE.fullmatch(language) else None
            label = f"{mark}{'' if language == 'und' else language}".strip()
            words = tag("bdi", text, lang=code)
            yield tag("p.translation", words, " ", tag("small", label) if label else None)


def _sign(sheet: Sheet, place: int) -> Html:
    sign = sheet.signs[place]
    is_checked = ("upos" if sign.upos else "xpos") in sign.human
    part_of_speech = tag("small", sign.upos or sign.xpos, " ✓" if is_checked else None)
    lines = [tag("bdi.gloss", sign.gloss), part_of_speech]
    common = {"id": sheet.sign_anchor(place), "title": _details(sign)}
    if not sign.chain and sign.kind is not Kind.POINT:
        return tag("span.sign", lines, _arguments(sheet, sign), **common)
    label: list[Content] = [sheet.badge(sign.chain), "✓" if "chain" in sign.human else None]
    if sign.referent and sign.referent != sign.gloss:
        label += [" ", tag("bdi", sign.referent)]
    return tag(
        f"a.sign.{sheet.colour(sign.chain)}",
        lines,
        tag("span.label", label),
        href=f"#{sheet.reason_anchor(place)}",
        data_chain=sheet.key(sign.chain),
        **common,
    )


def _details(sign: Sign) -> str | None:
    mouthing = f"mouthing: {sign.mouthing}" if sign.mouthing else ""
    return " · ".join(filter(None, (sign.second_gloss, mouthing))) or None


def _arguments(sheet: Sheet, sign: Sign) -> Html | None:
    """The chains that a directional verb goes from and to."""
    if not sign.link or not any(sign.link.arguments):
        return None
    source, goal = (sheet.badge(chain) if chain else "?" for chain in sign.link.arguments)
    return tag("span.label", source, " → ", goal, title=sign.link.reason or None)


def _chains(sheet: Sheet, pictures: bool) -> Iterator[Content]:
    for chain, places in sheet.chains.items():
        yield _chain(sheet, chain, sheet.named(chain), places, pictures)
    if loose := [place for place in sheet.points if not sheet.signs[place].chain]:
        yield _chain(sheet, "", "Points in no chain", loose, pictures)
    elif not sheet.chains:
        yield tag("p.about", "This transcript has no points and no chains.")


def _chain(sheet: Sheet, chain: str, title: Content, places: list[int], pictures: bool) -> Html:
    return tag(
        f"div.chain.{sheet.colour(chain)}",
        tag("h3", title, " ", tag("small", counted(len(places), "sign"))),
        tag("ol", (_mention(sheet, place, pictures) for place in places)),
    )


def _mention(sheet: Sheet, place: int, pictures: bool) -> Html:
    sign = sheet.signs[place]
    sure = "" if sign.confidence is None else f"confidence {sign.confidence:.0%}"
    facts = tag("small.facts", " · ".join(filter(None, (sign.function, sure))))
    picture = sheet.picture(place) if pictures and is_index(sign) else None
    return tag(
        "li",
        tag("div", tag("p", sheet.cite(place), " ", facts), sheet.why(place)),
        picture or (pose_figure(sheet, place) if is_index(sign) else None),
        id=sheet.reason_anchor(place),
        data_chain=sheet.key(sign.chain),
    )
