"""From the tiers of an ELAN file to a Document."""

import re
from collections import Counter, defaultdict
from pathlib import Path, PurePosixPath

from signloci.document import Document, Media, Sign, Signer, Utterance
from signloci.formats import timed
from signloci.formats.elan import layout, record
from signloci.formats.elan.eaf import Eaf, Tier
from signloci.formats.elan.roles import Role, find_roles
from signloci.formats.options import ReadOptions
from signloci.formats.timed import Span
from signloci.support import files
from signloci.support.errors import SignlociError

_SIGN_FIELDS = {"second_gloss": "second_gloss", "mouthing": "mouthing", "pos": "xpos"}


def read(path: Path, options: ReadOptions) -> list[Document]:
    return parse(files.read_bytes(path), path, options)


def parse(data: bytes, path: Path, options: ReadOptions) -> list[Document]:
    eaf = Eaf(data, path)
    stored = record.read_record(eaf)
    roles = find_roles(eaf, options, stored)
    signs = read_signs(eaf, roles)
    if not signs:
        names = ", ".join(repr(name) for name, role in roles.items() if role.holds == "gloss")
        raise SignlociError(
            f"there are no glosses on {names}.",
            "If they are on other tiers, name those with --right and --left, or --gloss.",
            path=path,
        )
    signers = _signers(eaf, roles)
    theirs = (tier for tier in eaf.tiers.values() if not record.is_ours(tier))
    document = Document(
        name=files.plain_name(path).stem,
        convention=stored.convention,
        language=stored.language,
        signers=signers,
        media=_media(eaf, signers),
        tiers={tier.name: str(roles.get(tier.name, "")) for tier in theirs},
        source=data,
    )
    document.utterances = layout.utterances(eaf, roles, signs) or _by_time(eaf, roles, signs)
    document.notes = eaf.notes
    return layout.documents(eaf, roles, signs, document)


def read_signs(eaf: Eaf, roles: dict[str, Role]) -> dict[str, Sign]:
    """By annotation id, with what the corpus's own tiers say about each."""
    signs: dict[str, Sign] = {}
    for name, role in roles.items():
        if role.holds != "gloss":
            continue
        tier = eaf.tiers[name]
        times, signer, hand = eaf.times(tier), role.signer, role.hand
        found = {
            id: Sign(gloss, signer, span[0], span[1], hand, id)
            for id, gloss in zip(eaf.ids(tier), eaf.values(tier), strict=True)
            if (span := times.get(id)) and gloss and not gloss.isspace()
        }
        if not signs.keys().isdisjoint(found):
            raise eaf.damaged("an annotation has the same id as one on another tier", name)
        signs |= found
    for name, role in roles.items():
        if role.holds in _SIGN_FIELDS or role.holds == "extra":
            _add_to_signs(eaf, eaf.tiers[name], role, signs)
    return signs


def _add_to_signs(eaf: Eaf, tier: Tier, role: Role, signs: dict[str, Sign]) -> None:
    parents = eaf.parents(tier)
    if parents is not None and (role.holds == "extra" or not signs.keys().isdisjoint(parents)):
        pairs = zip(map(signs.get, parents), eaf.values(tier), strict=True)
        found = [(sign, value) for sign, value in pairs if sign and value]
    else:
        spans = sorted(eaf.spans(tier))
        timeline, signer, hand = timed.Timeline(spans), role.signer, role.hand
        found = [
            (sign, spans[place].text)
            for sign in (signs.values() if spans else ())
            if (not signer or sign.signer == signer) and (not hand or sign.hand == hand)
            if (place := timeline.find(sign.start_ms or 0, sign.end_ms or 0)) is not None
        ]
    if role.holds == "extra":
        for sign, value in found:
            sign.extra = (sign.extra or {}) | {role.key: value}
        return
    field = _SIGN_FIELDS[role.holds]
    for sign, value in found:
        if not getattr(sign, field):
            setattr(sign, field, value)
            if field == "xpos":
                sign.human |= {field}


def _by_time(eaf: Eaf, roles: dict[str, Role], signs: dict[str, Sign]) -> list[Utterance]:
    signs_of: defaultdict[str, list[Sign]] = defaultdict(list)
    for sign in signs.values():
        signs_of[sign.signer].append(sign)
    translations: defaultdict[str, dict[str, list[Span]]] = defaultdict(dict)
    taken = set()
    for name, role in roles.items():
        if role.holds != "translation":
            continue
        tier, language = eaf.tiers[name], role.language or "und"
        spans = eaf.spans(tier)
        # Of two tiers in one language, such as a free and a literal translation, the first counts.
        key = (role.signer, language, roles.get(tier.parent, role).holds == "utterance" and name)
        if not any(span.text for span in spans) or key in taken:
            continue
        taken.add(key)
        shares = {role.signer: spans} if role.signer else _share_out(spans, signs)
        for signer, share in shares.items():
            translations[signer].setdefault(language, []).extend(share)
    return timed.in_time_order(
        utterance
        for signer in {**signs_of, **translations}
        for utterance in timed.utterances_of(signer, signs_of[signer], translations[signer])
    )


def _share_out(spans: list[Span], signs: dict[str, Sign]) -> dict[str, list[Span]]:
    """One tier translates several signers: each span is theirs who signs most during it."""
    spans = sorted(spans)
    timeline = timed.Timeline(spans)
    votes: list[Counter[str]] = [Counter() for _ in spans]
    for sign in signs.values():
        if (place := timeline.find(sign.start_ms or 0, sign.end_ms or 0)) is not None:
            votes[place][sign.signer] += 1
    shares: dict[str, list[Span]] = {}
    signer = next(iter(signs.values())).signer
    for span, tally in zip(spans, votes, strict=True):
        signer = max(tally, key=tally.__getitem__, default=signer)
        shares.setdefault(signer, []).append(span)
    return shares


def _signers(eaf: Eaf, roles: dict[str, Role]) -> dict[str, Signer]:
    signers: dict[str, Signer] = {}
    for name, role in roles.items():
        if role.signer or role.holds == "gloss":
            signer = signers.setdefault(role.signer, Signer())
            signer.participant = signer.participant or eaf.tiers[name].participant
    return signers


def _media(eaf: Eaf, signers: dict[str, Signer]) -> list[Media]:
    media = []
    for element in eaf.root.iterfind("HEADER/MEDIA_DESCRIPTOR"):
        url = element.get("MEDIA_URL", "")
        try:
            origin = round(float(element.get("TIME_ORIGIN") or 0))
        except (ValueError, OverflowError):
            raise eaf.damaged(f"the TIME_ORIGIN of {url!r} is not a number", "") from None
        media.append(
            Media(url, element.get("RELATIVE_MEDIA_URL", ""), origin, _shown(url, signers))
        )
    return media


def _shown(url: str, signers: dict[str, Signer]) -> str:
    """The one signer that a recording's name mentions: `story_S1.mp4`, or camera `1a1` for A."""
    words = set(re.split(r"[\W_]+", PurePosixPath(url.replace("\\", "/")).stem.casefold())) - {""}
    shown = [
        name
        for name, signer in signers.items()
        if words & {name.casefold(), signer.participant.casefold(), f"1{name.casefold()}1"}
    ]
    return shown[0] if len(shown) == 1 else ""
