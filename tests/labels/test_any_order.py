"""Annotating, editing and saving in any order, against a reference that knows who gave what."""

import random
from itertools import count

import pytest
from by_hand import FORMATS, Sheet, opened
from documents import checked
from projects import Study

import signloci

INVENTED = "GIRL IX HAVE KITTEN . IX SLEEP . I LIKE IX . BROTHER IX PLAY . IX HAPPY"
VALUES = {"upos": ("NOUN", "VERB", "ADJ"), "function": ("pronoun", "locative"), "referent": ()}
LABELS = ((0, "upos"), (3, "upos"), (1, "function"), (4, "referent"), (8, "referent"))
"""Few, so that edits meet."""
STEPS = 30


class Reference:
    """People's labels in each file, by place and field, and as they were at the last run."""

    def __init__(self):
        self.input, self.output, self.last_input, self.last_output = {}, {}, {}, {}

    def annotate(self):
        for key in {*self.input, *self.last_input}:
            input_changed = self.input.get(key) != self.last_input.get(key)
            if input_changed and self.output.get(key) == self.last_output.get(key):
                self.output[key] = self.input.get(key)
        self.output = {key: value for key, value in self.output.items() if value is not None}
        self.last_input, self.last_output = dict(self.input), dict(self.output)


class Work:
    """Each public method is a step. It acts on the real files, and tells the reference."""

    def __init__(self, folder, input_format, output_format, seed, run, workbench):
        self.input, self.output = folder / f"in.{input_format}", folder / f"out.{output_format}"
        self.random, self.run, self.reference = (
            random.Random(f"{seed} {input_format} {output_format}"),
            run,
            Reference(),
        )
        self.workbench = workbench
        self.names = (f"Name{number}" for number in count())
        rows = [
            f"{3000 * line + 500 * at},{3000 * line + 500 * at + 400},Ana,{gloss},,,"
            for line, utterance in enumerate(INVENTED.split("."))
            for at, gloss in enumerate(utterance.split())
        ]
        table = folder / "in.csv"
        table.write_text("\n".join(["start,end,signer,gloss,upos,function,referent", *rows]))
        if self.input != table:
            run(table, self.input)
        self._written = {self.input: signloci.read(self.input).signs}
        self.annotate()

    def annotate(self):
        self.run(self.input, self.output)
        self.reference.annotate()
        self._written[self.output] = signloci.read(self.output).signs

    def edit_input(self):
        key, value = self._edit(self.input)
        self.reference.input[key] = value
        if not value and isinstance(opened(self.input), Sheet):  # a plain table has no record
            del self.reference.input[key]

    def edit_output(self):
        key, value = self._edit(self.output)
        self.reference.output[key] = value

    def serve_and_export(self):
        self.workbench.serve(self.output)
        self.workbench.tab()
        self._export()

    def correct_in_the_workbench(self):
        self.workbench.serve(self.output)
        (place, field), value = self._choose(self.output, LABELS[:3])
        self.workbench.tab().do("set", sign=place, field=field, value=value)
        self.reference.output[place, field] = value
        self._export()

    def _export(self):
        self._written[self.output] = self.workbench.export(self.output).signs
        self.reference.last_output = dict(self.reference.output)

    def confirm(self):
        place = self.random.choice((0, 1))
        tag = signloci.read(self.output).signs[place].upos
        if tag:
            opened(self.output).confirm(place, "upos")
            self.reference.output[place, "upos"] = tag

    def save_unchanged(self):
        self._either().save()

    def move_a_boundary(self):
        self._either().move_end(self.random.randrange(6), self.random.choice((-10, 10)))

    def retype_a_gloss(self):
        self._either().retype(3, self.random.choice(("KITTEN", "KITTENS", "KITTEN1")))

    def _either(self):
        return opened(self.random.choice((self.input, self.output)))

    def _edit(self, path):
        key, value = self._choose(path, LABELS)
        opened(path).label(*key, value)
        return key, value

    def _choose(self, path, labels):
        """Typing what stands there, or what signloci wrote there, would be no edit."""
        place, field = self.random.choice(labels)
        now = signloci.read(path).signs[place].label(field)
        written = self._written[path][place].label(field) or now
        choices = {"", *(VALUES[field] or [next(self.names)])} - {now, written}
        value = self.random.choice(sorted(choices))
        return (place, field), value


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("input_format", ["csv", "eaf"])
@pytest.mark.parametrize("output_format", FORMATS)
def test_a_persons_labels_are_those_that_a_person_gave(
    tmp_path, annotate, input_format, output_format, seed
):
    steps = [name for name in vars(Work) if not name.startswith("_")]
    steps += ["annotate", "annotate", "edit_input", "edit_output"]
    with Study(tmp_path / "study.signloci") as workbench:
        work = Work(tmp_path, input_format, output_format, seed, annotate, workbench)
        for step in work.random.choices(steps, k=STEPS):
            getattr(work, step)()
            assert checked(work.input) == work.reference.input, step
            assert checked(work.output) == work.reference.output, step
