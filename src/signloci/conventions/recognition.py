"""Which built-in convention a file follows: by its tier names if they tell, else by its glosses."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from signloci.conventions.catalogue import NAMES, load
from signloci.conventions.engine import Convention
from signloci.conventions.glosses import cleaned, compiled
from signloci.support import limits
from signloci.support.errors import SignlociError

SAMPLE = 20_000
"""Glosses looked at, from the start of the file."""

# Fewer typical glosses than both of these are strays in a plain list.
ENOUGH_GLOSSES = 5
ENOUGH_SHARE = 0.01


def recognise(tier_names: Iterable[str], glosses: Iterable[str]) -> Convention:
    """`glosses` is left unread if the tier names decide. With no sign of a corpus: `plain`."""
    fitting = _fitting(list(tier_names))
    if len(fitting) == 1:
        return fitting[0]
    counts: Counter[str] = Counter()
    for gloss, count in Counter(islice(glosses, SAMPLE)).items():
        if len(gloss) <= limits.GLOSS_CHARACTERS:
            counts[cleaned(gloss)] += count
    typical = {each: _typical(each, counts) for each in fitting or _corpora()}
    language = load("plain").language_of(counts)
    if not fitting:
        typical = {
            each: found for each, found in typical.items() if _enough(each, found, counts, language)
        }
    return _best_supported(typical, counts, language) if typical else load("plain")


def _best_supported(
    typical: dict[Convention, list[str]], counts: Counter[str], language: str
) -> Convention:
    # SN:ANN could be LSE or BSL. Where the notation is shared, the words around it decide.
    best = max(typical, key=lambda each: (len(typical[each]), each.language == language))
    if best.language == language:
        typical = {
            each: found
            for each, found in typical.items()
            if each.language == language or not set(found) <= set(typical[best])
        }
    rivals = [each for each in typical if _contests(each, best, typical, counts)]
    if rivals:
        raise _unclear([best, *rivals], typical)
    return best


def by_tiers(tier_names: Iterable[str]) -> Convention:
    """The convention that knows most of these tiers, for finding the glosses. It never raises."""
    return next(iter(_fitting(list(tier_names))), load("plain"))


def _corpora() -> list[Convention]:
    return [load(name) for name in NAMES if name != "plain"]


def _fitting(names: list[str]) -> list[Convention]:
    """Those that know one of the tiers as their own gloss tier, best first; of close kin, one."""
    known = {
        each: [found.role for found in map(each.own_tier, names) if found] for each in _corpora()
    }
    found = [each for each, roles in known.items() if "gloss" in roles or "second_gloss" in roles]
    families: dict[str, Convention] = {}
    for each in sorted(found, key=lambda each: -len(known[each])):
        families.setdefault(each.definition.extends or each.name, each)
    return list(families.values())


def _typical(convention: Convention, counts: Counter[str]) -> list[str]:
    return list(filter(compiled(convention.definition.typical).search, counts))


def _enough(convention: Convention, found: list[str], counts: Counter[str], language: str) -> bool:
    """One gloss, however frequent, is chance among the words of another language."""
    if len(found) == 1 and language not in (
        "",
        convention.language,
        *convention.definition.languages,
    ):
        return False
    uses = sum(counts[gloss] for gloss in found)
    return len(found) >= ENOUGH_GLOSSES or uses > ENOUGH_SHARE * counts.total()


def _contests(
    rival: Convention, best: Convention, typical: dict[Convention, list[str]], counts: Counter[str]
) -> bool:
    """The rival has half as much evidence of its own, and the choice changes some reading."""
    theirs, ours = set(typical[rival]), set(typical[best])
    if rival is best or 2 * len(theirs - ours) < len(ours - theirs):
        return False
    return any(_gist(rival, gloss) != _gist(best, gloss) for gloss in counts)


def _gist(convention: Convention, gloss: str) -> tuple[object, ...]:
    reading = convention.read(gloss)
    return reading.kind, reading.lexical, reading.person


def _unclear(candidates: list[Convention], typical: dict[Convention, list[str]]) -> SignlociError:
    evidence = " or ".join(
        f"{each.name} ({', '.join(typical[each][:2]) or 'by its tier names'})"
        for each in candidates
    )
    return SignlociError(
        f"the glosses could follow {evidence}.",
        f"Say which, for example: --convention {candidates[0].name}",
    )
