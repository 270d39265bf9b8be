"""What a run found, in one line, so that a misreading shows at once."""

from collections.abc import Iterable

from msgspec import Struct

from signloci.document import Document, Kind

_NAMES_SHOWN = 4


class Summary(Struct):
    """It prints as `2 signers, 157 signs, 23 points, convention swl; not read: 'Gaze'`."""

    documents: int = 0
    signers: int = 0  # the most in one document, since A is somebody else in the next
    signs: int = 0
    points: int = 0
    conventions: list[str] = []
    unread: list[str] = []  # tiers, columns and sheets
    without_points: list[str] = []  # the documents of files that have no point at all

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Summary":
        """Of the documents of one file."""
        whole, names = cls(), []
        for document in documents:
            signs = document.signs
            signers = len({sign.signer for sign in signs})
            points = [sign.reading.kind for sign in signs].count(Kind.POINT)
            whole.add(cls(1, signers, len(signs), points, [document.convention], document.unread))
            names.append(document.name)
        whole.without_points = [] if whole.points else names
        return whole

    def add(self, other: "Summary") -> None:
        self.documents += other.documents
        self.signers = max(self.signers, other.signers)
        self.signs += other.signs
        self.points += other.points
        self.conventions = list(dict.fromkeys([*self.conventions, *other.conventions]))
        self.unread = list(dict.fromkeys([*self.unread, *other.unread]))
        self.without_points += other.without_points

    def __str__(self) -> str:
        who = _counted(self.signers, "signer")
        if self.documents > 1:
            who = f"{self.documents:,} documents with {'up to ' * (self.signers > 1)}{who} each"
        counts = f"{who}, {_counted(self.signs, 'sign')}, {_counted(self.points, 'point')}"
        unread = f"; not read: {_some(self.unread)}" if self.unread else ""
        return f"{counts}, convention {', '.join(self.conventions)}{unread}"

    def advice(self) -> str:
        """The next step where no point was found. Otherwise empty."""
        if not self.without_points:
            return ""
        where = f" in {_some(self.without_points)}" if self.points else ""
        return (
            f"No points were found{where}. If there are some, say which glosses they are with "
            "--point REGEX, or run: signloci inspect FILE --write-convention mine.toml"
        )


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _some(names: list[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:_NAMES_SHOWN])
    return shown + (f" and {len(names) - _NAMES_SHOWN:,} more" if names[_NAMES_SHOWN:] else "")
