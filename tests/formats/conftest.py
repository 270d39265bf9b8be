import pytest

import signloci


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file of that name, exactly as given."""

    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def read(saved):
    """The one document in a file with this name and content."""
    return lambda name, content, **options: signloci.read(
        saved(name, content), pose=False, **options
    )
