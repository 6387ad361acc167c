"""The scenes: which there are, and what comes of drawing one."""

from collections.abc import Collection
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from coach.pictures import kmeans, lecture, pca, rewards
from coach.pictures.calls import Lab
from coach.pictures.canvas import Frames
from coach.pictures.drawing import data_url, styled, svg
from test_lab import Failure

FONT_SIZE = 15


@dataclass(frozen=True)
class Scene:
    name: str
    title: str
    alt: str
    key: str
    caption: str
    question: str
    answer: str
    needs: str = ""
    lecture: str = ""

    @property
    def is_step(self) -> bool:
        return not self.needs

    def frames(self, module: ModuleType) -> Frames:
        functions = vars(rewards) | vars(lecture) | vars(kmeans) | vars(pca)
        for figure in functions[self.name](Lab(module)):
            figure.supxlabel(self.key.replace("|", "    "), y=0.015, size=FONT_SIZE)
            yield figure

    def draw(self, module: ModuleType) -> tuple[list[tuple[str, str]], Failure | None]:
        """Return the headline and URL of each frame that could be drawn, and what stopped it."""
        images = []
        try:
            with styled(FONT_SIZE):
                for figure in self.frames(module):
                    images.append((figure.get_suptitle(), data_url(svg(figure))))
        except Failure as failure:
            return images, failure
        except Exception as error:  # an answer too odd to plot must not cost the other pictures
            return images, Failure("Cannot draw what came back", error=error)
        return images, None


def read_scenes() -> dict[str, Scene]:
    parser = ConfigParser(interpolation=None)
    parser.read(Path(__file__).with_name("captions.ini"), encoding="utf-8")
    return {name: Scene(name, **parser[name]) for name in parser.sections()}


SCENES = read_scenes()


def scenes_for(steps: Collection[str]) -> list[Scene]:
    """Return the scenes of these steps, and the others that they are enough for."""
    return [s for s in SCENES.values() if set(s.needs.split() or [s.name]) <= set(steps)]
