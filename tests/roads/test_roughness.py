import numpy as np
import pytest
from scipy.signal import welch

import slipangle as sa


@pytest.mark.parametrize(("grade", "level"), [("A", 16e-6), ("C", 256e-6)])
def test_both_tracks_have_the_spectrum_of_their_iso_8608_class(grade, level):
    road = sa.rough_road(grade, length=5000)
    for track in (road.left.values, road.right.values):
        waves, density = welch(track, 1 / road.spacing, nperseg=8192)
        for low in (0.05, 0.2, 1.0):
            band = (waves > low) & (waves < 2 * low)
            assert np.mean(density[band] * (waves[band] / 0.1) ** 2) == pytest.approx(level, rel=0.1)


def test_a_road_follows_its_seed():
    assert sa.rough_road("B", seed=1) == sa.rough_road("B", seed=1) != sa.rough_road("B", seed=2)
