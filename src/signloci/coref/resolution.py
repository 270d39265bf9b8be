"""What a resolver finds in a document. `constraints` turns it into labels."""

from msgspec import Struct

from signloci.document import Link


class Resolution(Struct, kw_only=True):
    """Every mapping is by place in `Document.signs`."""

    author: str = ""  # the model, and its version if it has one
    # At most one for each sign. A link may lead forwards. One with no antecedent makes its sign a
    # mention by itself.
    links: dict[int, Link] = {}
    unchained: dict[int, Link] = {}  # why a point refers to nothing
    naming: dict[int, float] = {}  # above zero: how well a sign names its entity
    names: dict[int, str] = {}  # for the entity of this sign, if no sign names it
    functions: dict[int, str] = {}  # of points whose gloss does not say, or says too little
    confidence: dict[int, float] = {}
    arguments: dict[int, tuple[int, int]] = {}  # of a verb: a mention of each end, or -1
    tags: dict[int, str] = {}  # the UPOS of points, where it must follow the function
