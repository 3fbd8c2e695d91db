import pytest

import densitymapper as dm

from .samples import survey


@pytest.fixture
def table():
    return survey()


@pytest.fixture
def widget():
    """Makes widgets, and closes them when the test ends."""
    made = []

    def make(*arguments, **options):
        made.append(dm.MapperWidget(*arguments, **options))
        return made[-1]

    yield make
    for each in made:
        each.close()
