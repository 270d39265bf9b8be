"""The functions of `import signloci`: the pipeline, for a caller who may edit the document."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from signloci import pipeline
from signloci.document import Document
from signloci.pipeline import Names, StrPath, as_read
from signloci.pipeline.reading import Options
from signloci.support.errors import SignlociError

if TYPE_CHECKING:
    from signloci import coref
    from signloci.llm import Source
    from signloci.tagging import Tagger


def read(path: StrPath, **options: Unpack[Options]) -> Document:
    """The one document in a file, with its glosses read and its two hands merged.

    convention: a name, or the path of a TOML file. Left out, it is recognised.
    gloss, right, left, translation, mouthing, pos: a tier or column, or a list of one a signer.
    utterance, role_shift: likewise, the tier that marks utterances, or quoting and acting.
    tier: further tiers to put in `other_tiers`.
    ignore: tiers or columns not to read, whatever they look like.
    point: a regular expression, or a list of them, for glosses that are points.
    pause: the seconds without signing that end an utterance, where nothing else marks it.
    encoding: that of a text file which is neither Unicode nor Western.
    pose: a path, "SIGNER=path", a list of them, or False. Left out, it is sought beside the file.
    video: recordings to estimate pose from.
    pose_fps, mirrored: the frame rate of the pose, and whether its picture is mirrored.
    """
    return _handed_over(pipeline.read(_file(path), **options))


def read_all(path: StrPath, **options: Unpack[Options]) -> list[Document]:
    """Every document in a file, such as a treebank. It takes the options of `read`."""
    return list(map(_handed_over, pipeline.read_all(_file(path), **options)))


def annotate(
    document: Document,
    *,
    resolver: "coref.Choice" = "loci",
    tagger: "StrPath | Tagger | None" = None,
    translator: StrPath | pipeline.Drafter | None = None,
    replace: Names = (),
    llm: "str | Source | None" = None,
    llm_model: str = "",
) -> Document:
    """Tag, resolve and, given a translator, draft translations. The document is changed in place.

    resolver: "loci", "paper", "llm" or the path of a model.
    tagger, translator: the path of a model, or one that is loaded. The translator may be "llm".
    replace: the labels, such as "upos", "chain" or "all", to replace even where a person gave them.
    llm: the address of a language model's server, or a source of answers from `signloci.llm`.
    llm_model: the model's name at that address, if the server offers several.
    """
    if "llm" in (resolver, translator):
        from signloci.coref.llm import Resolver
        from signloci.translation.llm import Translator

        source = _source(llm, llm_model)
        resolver = Resolver(source) if resolver == "llm" else resolver
        translator = Translator(source) if translator == "llm" else translator
    elif llm or llm_model:
        raise SignlociError("no language model is asked for.", 'Add resolver="llm".')
    as_read.notice(_checked(document))
    if not document.convention:  # it was built by hand
        pipeline.read_glosses([document])
        as_read.remember(document)
    return pipeline.annotate(
        document, resolver=resolver, tagger=tagger, translator=translator, replace=replace
    )


def write(
    documents: Document | Iterable[Document],
    path: StrPath,
    *,
    overwrite: bool = False,
    gold: Sequence[Document] | None = None,
) -> Path | None:
    """Write the format that the name's extension says, whole or not at all.

    A file that a document was read from is refused unless `overwrite` is set. If another file is
    replaced that holds a person's work, a copy is kept and its path returned. An HTML report shows
    its errors against `gold`.
    """
    several = documents if isinstance(documents, Iterable) else [documents]
    path = Path(path).expanduser()
    return pipeline.write(_to_write(several, path), path, overwrite=overwrite, gold=gold)


def demo_document() -> Document:
    """An invented conversation between two signers, with pose, as `read` would give it."""
    return as_read.remember(pipeline.demo_document())


def _source(llm: "str | Source | None", model: str) -> "Source":
    from signloci.llm import Server

    if not llm:
        raise SignlociError(
            "there is no default language model, because transcripts are personal data.",
            'Say where yours is, such as llm="http://localhost:8080/v1".',
        )
    return Server(llm, model) if isinstance(llm, str) else llm


def _file(path: StrPath) -> Path:
    path = Path(path).expanduser()
    if path.is_dir():
        raise SignlociError("this is a folder.", "Read its files one by one.", path=path)
    return path


def _handed_over(document: Document) -> Document:
    document.path = str(Path(document.path).absolute())  # a notebook may change folder
    return as_read.remember(document)


def _checked(document: object) -> Document:
    if not isinstance(document, Document):
        raise TypeError(
            f"expected a Document, as from signloci.read, not {type(document).__name__}"
        )
    return document


def _to_write(documents: Iterable[Document], path: Path) -> Iterator[Document]:
    document = None
    for document in map(_checked, documents):
        as_read.notice(document)
        if pipeline.output_format(path) == "eaf":
            as_read.refuse_to_drop(document)
        yield document
    if document is None:
        raise SignlociError("there is no document to write.", path=path)
