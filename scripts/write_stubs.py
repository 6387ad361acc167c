"""Write every `lab.py` afresh from its `solution.py`: `python -m scripts.write_stubs`."""

from kmlab import ROOT
from kmlab.course import topics
from kmlab.course.stubs import make_lab
from kmlab.io.files import write_keeping_copy

if __name__ == "__main__":
    for topic in topics():
        if copy := write_keeping_copy(ROOT / topic.folder / "lab.py", make_lab(topic).encode()):
            print(f"updated {topic.folder / 'lab.py'}; the old one is {copy.name}")
