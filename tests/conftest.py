import pytest


@pytest.fixture
def student(tmp_path):
    """A student's folder with every lab filled in rightly."""
    from kmlab.course import handout  # here, so that the five-file check needs only pytest
    from kmlab.io import files

    files.write_folder(tmp_path, handout.course_files(filled_in=True))
    return tmp_path
