"""A workbench project as the input of a question."""

from contextlib import closing

import pytest
from projects import add, give, story
from transcripts import elan

import signloci
from signloci.workbench.intake import Intake
from signloci.workbench.models import Models
from signloci.workbench.store import Project

pytestmark = pytest.mark.filterwarnings("ignore:No points", "ignore:.*[Nn]o pose")


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "study.signloci", create=True) as project:
        add(project, story())
        yield project


def verbs(path, **options):
    return signloci.search('[upos="VERB"]', path, **options).select("hit", "hit_checked").rows()


def test_each_correction_shows_while_the_project_is_open(project):
    path = project.database.path
    assert verbs(path) == []
    give(project, "Ana", upos={5: "VERB"})
    assert verbs(path) == [("TO-BUY1", True)]
    give(project, "Ana", upos={5: "NOUN", 10: "VERB"})
    assert verbs(path) == [("TO-PLAY1", True)]


def test_of_several_layers_one_must_be_chosen(project):
    path = project.database.path
    give(project, "Ana", upos={5: "VERB"})
    give(project, "Ben", upos={10: "VERB"})
    with pytest.raises(signloci.SignlociError, match="Ana, Ben"):
        verbs(path)
    assert verbs(path, layer="Ana") == [("TO-BUY1", True)]
    assert verbs(path, layer="Ben") == [("TO-PLAY1", True)]


def test_another_tier_is_read_from_the_projects_own_copy(project, tmp_path):
    path = elan(tmp_path / "cat.eaf", {"A": "KATZE1 $INDEX1"}, {"Gaze": [(900, 1900, "left")]})
    with closing(Models(project)) as models:
        Intake(project, models).add_path(path)
    path.unlink()
    with pytest.warns(UserWarning, match="Gaze is not in story"):
        frame = signloci.table(project.database.path, tier="Gaze")
    assert frame.drop_nulls("Gaze").select("gloss", "Gaze").rows() == [("$INDEX1", "left")]


def test_options_that_cannot_apply_to_a_project_are_refused(project):
    with pytest.raises(signloci.SignlociError, match="--point"):
        signloci.count(project.database.path, point="DOG1")
