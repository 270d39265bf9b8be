import pytest
from pose.invented import camera, write_wrapper

from signloci.formats import pose


@pytest.fixture
def attach(tmp_path):
    """Give a document the pose of some frames, through a DGS wrapper, and return its signs."""

    def run(document, frames, *, size=(1280, 720), **options):
        path = write_wrapper(tmp_path / "story_openpose.json", camera(frames, size=size))
        pose.attach(document, [path], **options)
        return document.signs

    return run
