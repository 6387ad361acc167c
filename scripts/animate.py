"""Write the README's animation, docs/lloyd.gif, afresh: `python -m scripts.animate`."""

import io

from PIL import Image

import solution
from coach.pictures.drawing import png, styled
from coach.pictures.scenes import FONT_SIZE, SCENES
from kmlab import ROOT

if __name__ == "__main__":
    with styled(FONT_SIZE):
        stills = [png(figure, dpi=84) for figure in SCENES["kmeans"].frames(solution)]
    first, *rest = (Image.open(io.BytesIO(still)).convert("RGB") for still in stills)
    milliseconds = [1600, *[1000] * (len(rest) - 1), 3000]
    first.save(
        ROOT / "docs/lloyd.gif", save_all=True, append_images=rest, duration=milliseconds, loop=0
    )
