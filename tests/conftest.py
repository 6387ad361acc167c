import linecache
import sys
from types import ModuleType

import pytest


@pytest.fixture
def student(tmp_path):
    """A student's folder with every lab filled in rightly."""
    from kmlab.course import handout  # here, so that the five-file check needs only pytest
    from kmlab.io import files

    files.write_folder(tmp_path, handout.course_files(filled_in=True))
    return tmp_path


@pytest.fixture
def use(tmp_path, monkeypatch):
    """Point the examiner at the source of a lab.py, in this process."""
    import test_lab
    from coach.suite import start_on

    def use(source):
        path, module = tmp_path / "lab.py", ModuleType("lab")
        path.write_text(source, encoding="utf-8")
        linecache.checkcache()
        module.__file__ = str(path)
        monkeypatch.setitem(sys.modules, "lab", module)
        monkeypatch.chdir(tmp_path)
        exec(compile(source, path, "exec"), vars(module))
        start_on(test_lab.lab, module)
        return test_lab.lab

    return use
