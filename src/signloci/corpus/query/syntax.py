"""From the text of a query to its parts. Each error gives the place, the cause and an example."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import cast

import lark
import polars as pl

from signloci.corpus import columns
from signloci.corpus.query import patterns as p
from signloci.support.errors import SignlociError

CHARACTERS = 10_000
"""Room for a list of a thousand glosses."""
DEPTH = 60
"""Levels of the parse tree, which is walked by recursion: at least 15 brackets within brackets."""

_GRAMMAR = r"""
start: [NAME EQUALS] choice (condition | within)* ";"?
condition: "::" any
within: "within" "<"? NAME "/>"?
?choice: series ("|" series)*
?series: item+
item: [LABEL] (token | gloss | "(" choice ")") [REPEAT]
token: "[" [any] "]"
gloss: TEXT [FLAGS]

?any: all ("|" all)*
?all: term ("&" term)*
?term: test | "!" term -> negation | "(" any ")"
test: (NAME | MEMBER) OPERATOR (TEXT [FLAGS] | NUMBER | MEMBER | NAME)

_WORD: /[^\W\d][\w-]*|`[^`]+`/
NAME: _WORD
MEMBER.3: /\w+\./ _WORD
LABEL.2: /\w+\s*:(?!:)/
NUMBER.2: /-?\d+(\.\d+)?/
TEXT: /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/
FLAGS: /%\w*/
OPERATOR: /[!<>=]=|[<>=]/
EQUALS: "="
REPEAT: /[?*+]|\{[^{}\[\]]*\}/
%ignore /\s+/
"""
_PLAIN_WORD = re.compile(r"""[^\[\]"'=&|“”„‘’]+""")
_COUNTS = re.compile(r"\{\s*(\d{0,9})\s*(?:(,)\s*(\d{0,9})\s*)?\}")
_SHORT_COUNTS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_DOLLAR_IN_A_GLOSS = re.compile(r"(?:^|[|(])\$\w")

_SEQUENCE = '[kind="point" & person="3"] []{0,2} [upos="VERB"] within utterance'
_LABELS = 'a:[kind="point"] []* b:[] :: a.chain = b.chain'

_Tree = lark.Tree[lark.Token]


def parse(text: str, known: Sequence[str] | None) -> p.Query:
    """`known` are the table's columns, if known. A plain word is sought in the glosses."""
    text = unicodedata.normalize("NFC", text).strip()
    if len(text) > CHARACTERS:
        raise SignlociError(
            f"the query is longer than the limit of {CHARACTERS:,} characters.",
            'For a long list of glosses, use --lexicon and one of its columns: [topic="food"]',
        )
    if _PLAIN_WORD.fullmatch(text):
        return _plain_word(text)
    reader = _Reader(text, known)
    try:
        return reader.query(_parser().parse(text))
    except lark.UnexpectedInput as error:
        raise reader.unexpected(error) from None


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr")


def _plain_word(text: str) -> p.Query:
    names = ("gloss", "lexical", "second_gloss")
    tokens = (
        p.Token(p.Any(tuple(p.Matches(p.Attribute(name), regex) for name in names)))
        for regex in (f"(?i){pl.escape_regex(word)}" for word in text.split())
    )
    return p.Query(text, p.Series(tuple(tokens)), columns=frozenset(names))


class _Reader:
    def __init__(self, text: str, known: Sequence[str] | None) -> None:
        self.text, self.known = text, known
        self.labels: dict[str, lark.Token] = {}
        self.columns: set[str] = set()

    def error(self, at: lark.Token | int, cause: str, example: str = _SEQUENCE) -> SignlociError:
        place = at if isinstance(at, int) else at.start_pos or 0
        first = max(place - 60, 0)
        shown = re.sub(r"\s", " ", self.text[first : place + 30])
        return SignlociError(
            cause,
            f"  {shown}\n  {' ' * (place - first)}^\nFor example: {example}",
            place=f"the query, character {place + 1}",
        )

    def unexpected(self, error: lark.UnexpectedInput) -> SignlociError:
        token = getattr(error, "token", None)
        is_end = token is not None and token.type == "$END"
        place = len(self.text) if is_end else error.pos_in_stream or 0
        found, before = self.text[place : place + 1], self.text[:place]
        expected = getattr(error, "accepts", None) or getattr(error, "allowed", None) or set()
        if not self.text:
            cause = "the query is empty."
        elif found and found in "“”„‘’":
            cause = 'this is a curly quotation mark. Type a straight one: "'
        elif found and found in "\"'" and token is None:
            cause = "this quotation mark is not closed."
        elif "OPERATOR" in expected:
            cause = "a column's name needs = or != and a value after it."
        elif "NUMBER" in expected:
            cause = "a value in quotation marks is needed here."
        elif "RSQB" in expected and (is_end or found == "["):
            cause = "a [ is not closed with ]."
        elif "RPAR" in expected and is_end:
            cause = "a ( is not closed with )."
        elif "BANG" in expected:
            cause = "a column's name is needed here."
        elif "AMPERSAND" in expected and not is_end and found not in ")]":
            cause = "two tests must be joined with & or |."
        elif "[" not in before or "LSQB" in expected:
            cause = "each sign is written in square brackets, and one is needed here."
        else:
            cause = "the query ends too soon." if is_end else f"{found!r} cannot stand here."
        return self.error(place, cause, _LABELS if "::" in before else _SEQUENCE)

    def query(self, tree: _Tree) -> p.Query:
        level = [tree]
        for _ in range(DEPTH):
            level = [
                part for each in level for part in each.children if isinstance(part, lark.Tree)
            ]
        if level:
            raise self.error(0, "it has too many brackets within brackets.")
        name, _, body, *clauses = tree.children
        if name and self.text.partition("=")[2].lstrip().startswith(('"', "'")):
            raise self.error(0, "a test on a sign is written in square brackets.")
        pattern = self.pattern(cast(_Tree, body))
        conditions, within_utterance = [], False
        for clause in cast(list[_Tree], clauses):
            [part] = clause.children
            if isinstance(part, lark.Tree):
                conditions.append(self.condition(part, labelled=True))
            elif part.lower() in ("utterance", "s"):  # s is the sentence of CWB
                within_utterance = True
            elif part.lower() != "document":
                raise self.error(part, f"a hit can be kept within utterance, not within {part}.")
        return p.Query(
            self.text,
            pattern,
            p.All(tuple(conditions)) if conditions else None,
            within_utterance,
            str(name or "").strip("`"),
            tuple(self.labels),
            frozenset(self.columns),
        )

    def pattern(self, tree: _Tree) -> p.Pattern:
        first = tree.children[0]
        if tree.data == "item":
            return self.item(tree)
        if tree.data == "gloss":
            self.columns.add("gloss")
            value, flags = cast(list[lark.Token], tree.children)
            return p.Token(self.matches(p.Attribute("gloss"), value, flags))
        if tree.data == "token":
            return p.Token(self.condition(first) if isinstance(first, lark.Tree) else p.ALWAYS)
        parts = tuple(map(self.pattern, cast(list[_Tree], tree.children)))
        if tree.data == "series":
            return p.Series(parts)
        plain = [part.condition for part in parts if isinstance(part, p.Token) and not part.label]
        return p.Token(p.Any(tuple(plain))) if len(plain) == len(parts) else p.Choice(parts)

    def item(self, tree: _Tree) -> p.Pattern:
        label, body, repeat = cast(
            tuple[lark.Token | None, _Tree, lark.Token | None], tree.children
        )
        labels_before = len(self.labels)
        part = self.pattern(body)
        if label:
            name = label.rstrip(":").strip()
            if name in self.labels:
                raise self.error(label, f"two signs have the label {name}.", _LABELS)
            if not isinstance(part, p.Token) or part.label:
                raise self.error(label, "a label names one sign, not a group.", _LABELS)
            self.labels[name], part = label, p.Token(part.condition, name)
        if repeat is None:
            return part
        least, most = self.counts(repeat)
        if most != 1 and len(self.labels) > labels_before:
            raise self.error(repeat, "a label names one sign, so it cannot be repeated.", _LABELS)
        if isinstance(part, p.Repeat) and part.least <= 1 and part.most is None:
            return p.Repeat(part.part, part.least * least, None)  # ([]+)* is []*
        return p.Repeat(part, least, most)

    def counts(self, repeat: lark.Token) -> tuple[int, int | None]:
        if repeat in _SHORT_COUNTS:
            return _SHORT_COUNTS[repeat]
        found = _COUNTS.fullmatch(repeat)
        if not found or not (found[1] or found[3]):
            raise self.error(repeat, "a repetition is written {2}, {0,2} or {2,}.")
        least = int(found[1] or 0)
        most = int(found[3]) if found[3] else None if found[2] else least
        if most is not None and most < max(least, 1):
            raise self.error(repeat, "the last number must be at least 1, and at least the first.")
        return least, most

    def condition(self, tree: _Tree, labelled: bool = False) -> p.Condition:
        if tree.data == "test":
            return self.test(cast(list[lark.Token], tree.children), labelled)
        parts = tuple(self.condition(part, labelled) for part in cast(list[_Tree], tree.children))
        if tree.data == "negation":
            return p.Not(parts[0])
        return p.All(parts) if tree.data == "all" else p.Any(parts)

    def test(self, parts: list[lark.Token], labelled: bool) -> p.Condition:
        name, operator, value, *flags = parts
        attribute = self.attribute(name, labelled)
        sign = "=" if operator.endswith("=") and operator[0] in "!=" else str(operator)
        test: p.Condition
        if value.type == "NAME":
            raise self.error(value, f'a value needs quotation marks: {name}{operator}"{value}"')
        if value.type == "MEMBER":
            test = p.Compares(attribute, sign, self.attribute(value, labelled))
        elif value.type == "TEXT" and sign == "=":
            test = self.matches(attribute, value, flags[0])
        elif re.fullmatch(r"-?\d+(\.\d+)?", number := value.strip("\"'")):
            test = p.Compares(attribute, sign, float(number))
        else:
            raise self.error(value, f"{sign} needs a number.", "[duration_ms > 500]")
        return p.Not(test) if operator == "!=" else test

    def attribute(self, token: lark.Token, labelled: bool) -> p.Attribute:
        label, name = token.split(".", 1) if token.type == "MEMBER" else ("", str(token))
        if label and not labelled:
            raise self.error(token, "a test on a label stands at the end, after ::", _LABELS)
        if labelled and label not in self.labels:
            cause = f"no sign has the label {label}." if label else "a column needs a label here."
            raise self.error(token, cause, _LABELS)
        if self.known is None:
            return p.Attribute(name, label)
        column = columns.find(name.strip("`"), self.known)
        if column is None:
            raise self.error(token, columns.not_found(name, self.known))
        self.columns.add(column)
        return p.Attribute(column, label)

    def matches(
        self, attribute: p.Attribute, value: lark.Token, flags: lark.Token | None
    ) -> p.Matches:
        letters = flags[1:] if flags else ""
        if flags and (not letters or set(letters) - set("cdl")):
            cause = "the flags are %c (any case), %d (any accents) and %l (literal text)."
            raise self.error(flags, cause, '[gloss="haus.*"%c]')
        regex = value[1:-1]
        if "l" in letters:
            regex = pl.escape_regex(re.sub(r"""\\(["'\\])""", r"\1", regex))
        if "d" in letters:
            regex = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", regex))
        literal = r'[gloss="\$INDEX.*"] or [gloss="$INDEX1*"%l]'
        if _DOLLAR_IN_A_GLOSS.search(regex):
            cause = r"a value is a regular expression, in which $ is the end. Write \$ for a $."
            raise self.error(value, cause, literal)
        test = p.Matches(attribute, f"(?i){regex}" if "c" in letters else regex, "d" in letters)
        try:
            for form in (regex, f"^(?:{test.regex})$"):
                pl.Series([""]).str.contains(form)
        except pl.exceptions.PolarsError as error:
            why = re.search(r"(?m)^error: (.*)", str(error))
            cause = f"the value is not a regular expression: {why[1] if why else 'too large'}."
            raise self.error(value, cause, literal) from None
        self.check_possible(test, value)
        return test

    def check_possible(self, test: p.Matches, value: lark.Token) -> None:
        """`upos="verb"` would find nothing, and that would pass for a result."""
        column = test.attribute.column
        values = columns.VALUES.get(column)
        if values and not pl.Series(["", *values]).str.contains(f"^(?:{test.regex})$").any():
            cause = f"{column} is never {value}. Its values are {', '.join(values)}."
            raise self.error(value, cause, f'[{column}="{values[0]}"]')
