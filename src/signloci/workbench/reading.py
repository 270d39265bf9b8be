"""What was and was not read of a file, as the page shows it, and the choices that it sends back."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from signloci import conventions
from signloci.document import Document, Kind
from signloci.formats.tiers import TierError, TierInfo
from signloci.pipeline.reading import tiers_of
from signloci.support.errors import SignlociError
from signloci.workbench import intake
from signloci.workbench.intake import Added
from signloci.workbench.scratch import as_file
from signloci.workbench.store import File, Project

ROLES = {
    "gloss": "Glosses",
    "right": "Right hand",
    "left": "Left hand",
    "signer": "Signer",
    "translation": "Translation",
    "mouthing": "Mouthing",
    "pos": "Part of speech",
    "utterance": "Utterances",
    "role_shift": "Role shift",
}

_NOT_THE_PAGES = ("point", "pause", "documents")
_GLOSSES_LISTED = 5_000
_ABOUT_OPTIONS = re.compile(
    r"(?:(?<=[.?] )|^)(?:(?![.?] ).)*(?:--[a-z]|signloci inspect).*?(?:[.?] |$)"
)


def checked(chosen: dict[str, Any], file: File) -> dict[str, Any]:
    """The page's choices, in place of those that it can make. It can name no file on the server."""
    kept = {key: value for key, value in file.choices.items() if key in _NOT_THE_PAGES}
    for option, value in chosen.items():
        is_list = isinstance(value, list) and all(isinstance(each, str) for each in value)
        if not value or option in kept:
            continue
        if option == "convention" and value not in (*conventions.NAMES, file.choices.get(option)):
            raise SignlociError(f"The conventions are {', '.join(conventions.NAMES)}.")
        is_text = option in ("convention", "encoding") and isinstance(value, str)
        if not is_text and not (is_list and option in (*ROLES, "points", "ignore")):
            raise SignlociError(f"{option[:40]!r} is not one of the choices, or has no such value.")
        kept[option] = value
    return kept


def for_the_page(message: str) -> str:
    """Less the sentences that are about the command line."""
    return _ABOUT_OPTIONS.sub("", " ".join(message.split())).strip()


def problem_of(error: SignlociError) -> str:
    cause = SignlociError(error.cause, path=error.path, place=error.place)
    remedy = (
        "Choose the tiers or columns that hold the glosses." if isinstance(error, TierError) else ""
    )
    return f"{cause} {for_the_page(error.remedy) or remedy}".replace("--", "").strip()


def report(project: Project, file: File, added: Sequence[Added] = ()) -> dict[str, Any]:
    """`added` is what has just been taken from the file. Without it, the file is read again."""
    content, problem = project.content(file), ""
    documents = [each.document for each in added]
    try:
        documents = documents or intake.read(file.name, content, file.choices)
    except SignlociError as error:
        problem = problem_of(error)
    with as_file(file.name, content) as path:
        tiers = tiers_of(path, file.choices.get("encoding", ""))
    status = {each.id: each.status for each in added}
    by_name = {document.name: document for document in documents}
    transcripts = list(map(project.transcript, status)) or project.transcripts_of(file.id)
    keys = {each.id for each in transcripts}
    notes = (note for document in documents for note in document.notes if "No pose" not in note)
    return {
        "kind": "transcript",
        "file": file.id,
        "name": file.name,
        "problem": problem,
        "transcripts": [
            {"id": each.id, "name": each.name, "status": status.get(each.id, "same")}
            | {"signs": each.signs, "points": each.points}
            | _counts(by_name.get(each.name_in_file))
            for each in transcripts
        ],
        "tiers": _tiers(tiers, documents),
        "roles": ROLES,
        "choices": file.choices,
        "convention": documents[0].convention if documents else "",
        "glosses": _glosses(documents),
        "notes": list(dict.fromkeys(filter(None, map(for_the_page, notes)))),
        "conflicts": sum(each.conflicts for each in project.progress() if each.transcript in keys),
    }


def _counts(document: Document | None) -> dict[str, int]:
    utterances = document.utterances if document else []
    return {
        "signers": len({sign.signer for each in utterances for sign in each.signs}),
        "utterances": len(utterances),
        "translations": sum(bool(each.translations) for each in utterances),
    }


def _tiers(tiers: list[TierInfo], documents: list[Document]) -> list[dict[str, Any]]:
    roles = documents[0].tiers if documents else {}
    reasons = documents[0].tier_reasons if documents else {}
    known = {tier.name: tier for tier in tiers}
    listed = []
    for name in dict.fromkeys([*known, *roles]):
        tier = known.get(name, TierInfo(name, 0, "", ()))
        role, *details = (part.strip() for part in roles.get(name, "").split(";"))
        about = dict(detail.partition("=")[::2] for detail in details)
        hand = {"right": "right", "dominant": "right", "left": "left", "non-dominant": "left"}
        listed.append(
            {
                "name": name,
                "annotations": tier.annotations,
                "examples": tier.examples,
                "read_as": hand.get(about.get("hand", ""), role) if role == "gloss" else role,
                "signer": about.get("signer") or tier.participant,
                "missed": any(name in document.unread for document in documents),
                "reason": for_the_page(reasons.get(name, "")),
            }
        )
    return listed


def _glosses(documents: list[Document]) -> list[dict[str, Any]]:
    signs = (sign for document in documents for sign in document.signs)
    counts = Counter((sign.gloss, sign.kind is Kind.POINT) for sign in signs)
    return [
        {"gloss": gloss, "count": count, "point": is_point}
        for (gloss, is_point), count in counts.most_common(_GLOSSES_LISTED)
    ]
