import pytest
from driver import FIELD_DATA, Station


@pytest.fixture
def station(tmp_path):
    made = Station(tmp_path)
    yield made
    made.close()


@pytest.fixture
def field_data():
    """Other people's measurement files, which are not part of this project."""
    if not FIELD_DATA.is_dir():
        pytest.skip("the field data is not beside the project")
    return FIELD_DATA
