"""The columns of the table that signloci writes."""

from signloci.document import LABELS

OURS = (
    *("document", "utterance", "signer", "start_ms", "end_ms", "hand", "gloss", "lexical"),
    *("kind", "upos", "chain", "referent", "function", "confidence", "reason", "xpos"),
    *("name_tag", "tag_confidence", "second_gloss", "mouthing", "sign_id"),
    *("utterance_start_ms", "utterance_end_ms", "position", "checked", "by_model", "signloci"),
)
"""Every table has these. Other labels, translations, drafts and unknown columns follow them."""

ROW_MARKS = "/"
"""In `by_model`, it stands between the marks of the sign and those of the row."""

KIND_CODE, LATER_ROW_CODE = "k", "t"
"""The marks of a row: its kind, and that its utterance's first row has a translation."""


def column_named(squeezed: str) -> str:
    """Our column with this name, which is in lower case and has only letters and digits."""
    names = (*OURS, "role_shift", *(field.column for field in LABELS.values()))
    return next((name for name in names if name.replace("_", "") == squeezed), "")
