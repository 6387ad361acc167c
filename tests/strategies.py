"""Seeded Hypothesis settings, and data full of duplicates and ties."""

from hypothesis import settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120)


@st.composite
def grids(draw, min_size=2, max_size=14, max_width=5):
    """Points with small whole coordinates."""
    d = draw(st.integers(1, max_width))
    point = st.lists(st.integers(-6, 6), min_size=d, max_size=d)
    return draw(st.lists(point, min_size=min_size, max_size=max_size))


@st.composite
def grids_with_k(draw):
    points = draw(grids())
    return points, draw(st.integers(1, len(set(map(tuple, points)))))
