"""The columns of the table that signloci writes."""

OURS = (
    *("document", "utterance", "signer", "start_ms", "end_ms", "hand", "gloss", "lexical"),
    *("kind", "upos", "chain", "referent", "function", "confidence", "reason", "xpos"),
    *("name_tag", "tag_confidence", "second_gloss", "mouthing", "sign_id"),
    *("utterance_start_ms", "utterance_end_ms", "position", "by_model", "signloci"),
)
"""The columns that signloci writes. Translations, drafts and unknown columns follow them."""


def column_named(squeezed: str) -> str:
    """Our column with this name, which is in lower case and has only letters and digits."""
    return _BY_NAME.get(squeezed, "")


_BY_NAME = {name.replace("_", ""): name for name in OURS}
