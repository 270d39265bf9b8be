"""The `--dev` option of the commands that train."""

from collections.abc import Iterable
from pathlib import Path

import click

from signloci.cli.shared import note


class SeveralDevFiles(click.Command):
    """Reads `DATA --dev first.txt second.txt` as it is meant. Click would train on the second."""

    option = "--dev"

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words: list[str] = []
        has_data = is_value = in_dev = False
        for word in args:
            if word.startswith("-"):
                in_dev = has_data and word.partition("=")[0] == self.option
            elif in_dev and not is_value:
                words.append(self.option)
            elif not is_value:
                has_data = True
            is_value = word.startswith("-") and "=" not in word
            words.append(word)
        return super().parse_args(ctx, words)


def note_overlap(data: Iterable[Path], dev: Iterable[Path]) -> None:
    trained_on = {path.resolve() for path in data}
    for path in dev:
        if trained_on.intersection((path.resolve(), *path.resolve().parents)):
            note(f"{path} is in the training data too, so the score on it is too high.")
