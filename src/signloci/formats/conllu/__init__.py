"""CoNLL-U: a treebank passes through unchanged, and any other document loses nothing.

`words` has the ten columns, `comments` the lines above them, and `entities` CorefUD's chains.
"""

from signloci.formats.conllu.reader import read
from signloci.formats.conllu.writer import dump

__all__ = ["dump", "read"]
