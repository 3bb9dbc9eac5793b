import pytest

from strooplab.data.readers import ReadOptions
from support.reading import read
from support.trial_files import save, table


@pytest.fixture
def read_file(tmp_path):
    """Save records, text or bytes as a file, and read it with the given options."""

    def save_and_read(content, name="data.csv", **options):
        content = table(content) if isinstance(content, list) else content
        return read([save(tmp_path / name, content)], ReadOptions(**options))

    return save_and_read
