"""The manual's commands and examples, run in order on invented files with the names they use."""

import re
import shlex
import shutil
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import pytest
from openpyxl import Workbook
from projects import give

import signloci
from signloci.cli import main
from signloci.workbench.server import Server
from signloci.workbench.store import Project

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
CODE = re.compile(r"(?m)^```(\w*)\n((?s:.*?))^```|^    (signloci .*)")
# These fetch, take minutes, listen to the network or need a recording. Other tests run their like.
ONLY_PARSED = re.compile(
    r"data get|reproduce|train (spanish|word-lists)|--(method|host|video|pose|llm) "
)
TESTED_ELSEWHERE = ("new-convention", "corpus", "questions", "llm")
PAIRS = [("GATO DORMIR", "El gato duerme."), ("INDX.PRO:1sg HERMANO SORDO", "Mi hermano es sordo.")]


def examples(page):
    """Each Python block, and each command without its comment."""
    for language, block, indented in CODE.findall(page.read_text("utf-8")):
        if language == "python":
            yield "python", block
        for line in (block or indented).replace("\\\n", " ").splitlines():
            if found := re.match(r"(signloci|python bootstrap\.py(?! test)) ([^#]*)", line):
                yield "command", found[2].strip()


def parse(arguments):
    command, context = main, None
    while isinstance(command, click.Group):
        context = click.Context(command, parent=context)
        _, command, arguments = command.resolve_command(context, arguments)
    command.make_context(command.name, arguments, parent=context)


def write(text, *names):
    for name in names:
        Path(name).write_text(text, "utf-8")


def lay_out_files(page):
    for name in "story.eaf", "new.eaf", "corpus/story.eaf", "1413703.eaf":
        signloci.write(signloci.demo_document(), name)
    checked = signloci.annotate(signloci.demo_document())
    for sign in checked.signs:
        sign.human |= {"upos", "chain", "referent"}
    for name in "gold.eaf", "first.eaf", "second.eaf", "a.csv", "b.csv", "c.csv":
        signloci.write(checked, name)
    if page not in ("tutorial", "workbench"):  # which export their own
        for name in "corrected.eaf", "corrected.conllu", "corrected/story.eaf":
            signloci.write(checked, name)
    write("".join(f"{glosses}\n" for glosses, _ in PAIRS * 5), "glosses.txt", "new-glosses.txt")
    write("".join(f"{text}\n" for _, text in PAIRS * 5), "spanish.txt", "new-spanish.txt")
    Path("videos").mkdir()


def lay_out_exceptions(page, cli, data):
    """Where a page means something particular by a name."""
    if page == "translation":
        cli("convert", "glosses.txt", "-o", "story.eaf", "--convention", "lse")
    elif page == "elan":
        text = Path("story.eaf").read_text("utf-8")
        text = text.replace("gloss right A", "RH Ana").replace("gloss right B", "RH Ben")
        write(text.replace("utterance A", "LH Ana").replace("utterance B", "LH Ben"), "story.eaf")
    elif page == "formats":
        book = Workbook()
        for row in ("Gloss", "Translation"), *PAIRS:
            book.active.append(row)
        book.save("story.xlsx")
    elif page == "agreement":
        cli("serve", "team.signloci", "story.eaf")
        correct("team.signloci", "Ana", "Ben")
    elif page == "results":
        shutil.copy(data() / "isignos/eslse_dev_gloss_pos_tagged.txt", "system-tags.txt")
        shutil.copy(data() / "isignos/eslse_dev_es.txt", "system-text.txt")
        cli("convert", data() / "dgs-coref/data.json", "-o", "system.conll")


@pytest.fixture
def brief_server(monkeypatch):
    """`serve` starts, and stops at once."""
    run = Server.run

    def briefly(server):
        server.stop()
        with ThreadPoolExecutor() as pool:  # Playwright may have an event loop on this thread
            pool.submit(run, server).result()

    monkeypatch.setattr(Server, "run", briefly)
    monkeypatch.setattr(webbrowser, "open", lambda address: None)


def correct(path, *names):
    with Project(Path(path)) as project:
        for name in names if project.transcripts() else ():
            give(project, name, chain={1: "x", 2: "x", 5: "x"}, upos={1: "NOUN", 4: "VERB"})


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(examples(page)) and page.stem not in TESTED_ELSEWHERE],
    ids=lambda page: page.stem,
)
def test_examples_run(page, cli, request, brief_server, tmp_path, monkeypatch):
    def data():
        return request.getfixturevalue("data")

    if "$SIGNLOCI_DATA" in page.read_text("utf-8"):
        data()
    monkeypatch.chdir(tmp_path)
    lay_out_files(page.stem)
    lay_out_exceptions(page.stem, cli, data)
    names = {}
    for kind, text in examples(page):
        if kind == "python":
            exec(text, names)
            continue
        line, _, output = text.partition(" > ")
        arguments = shlex.split(line)
        if ONLY_PARSED.search(line):
            parse(arguments)
            continue
        if "$SIGNLOCI_DATA" in line:
            arguments = [each.replace("$SIGNLOCI_DATA", str(data())) for each in arguments]
        if "--layer" in arguments:
            correct(arguments[1], arguments[arguments.index("--layer") + 1])
        result = cli(*arguments)
        assert result.exit_code == 0, f"{text}\n{result.stderr}"
        if output:
            write(result.stdout, output)
        if arguments[0] == "serve":
            correct(arguments[1], "Ana")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_reference_lists_every_command():
    reference = (ROOT / "docs" / "commands.md").read_text("utf-8")
    for name, command in main.commands.items():
        for subname, each in getattr(command, "commands", {"": command}).items():
            assert each.hidden or f"`{name} {subname}".strip() in reference
