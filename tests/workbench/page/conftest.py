import pytest
from people import Person


@pytest.fixture
def person():
    return Person


@pytest.fixture
def ana(server, page):
    """At the first point of the queue."""
    ana = Person(page).start(server.link())
    ana.is_asked_about(14)
    return ana
