"""Name a geometry from the relative stress of its fits.

The lowest stress would never name flat space. Both curved spaces hold it as a limit, and a flat
graph's paths are not straight: a square lattice fits a sphere a quarter better than a plane, and
holes in a mesh favour hyperbolic space. The margins lie just beyond what such graphs reach.
"""

from collections.abc import Sequence

# The root of the fall in squared relative stress that curvature must bring.
_SPHERE_GAIN_2D, _SPHERE_GAIN, _HYPERBOLIC_GAIN = 0.055, 0.075, 0.13
_DECISIVE_RATIO = 3
_NEGLIGIBLE = 1e-3
# A fit has enough dimensions if more of them do not cut its stress by this factor.
_ENOUGH = 1.6


def best_fit(spaces: Sequence[tuple[str, int]], relative_stress: Sequence[float]) -> int:
    """Return the position of the named geometry's fit, in the fewest dimensions that suffice.

    >>> best_fit([("euclidean", 2), ("spherical", 2), ("hyperbolic", 2)], [0.093, 0.081, 0.093])
    0
    """
    stress = dict(zip(spaces, relative_stress, strict=True))
    flat = {dim: value for (geometry, dim), value in stress.items() if geometry == "euclidean"}
    # Curvature can stand in for missing dimensions, so it must also rival the best flat fit.
    curved = [
        (value, geometry)
        for (geometry, dim), value in stress.items()
        if _beats_flat(geometry, dim, value, flat[dim]) and value <= _ENOUGH * min(flat.values())
    ]
    named = min(curved)[1] if curved else "euclidean"
    own = {dim: value for (geometry, dim), value in stress.items() if geometry == named}
    limit = _ENOUGH * min(own.values()) + _NEGLIGIBLE
    return spaces.index((named, min(dim for dim, value in own.items() if value <= limit)))


def _beats_flat(geometry: str, dim: int, stress: float, flat: float) -> bool:
    if geometry == "hyperbolic":
        margin = _HYPERBOLIC_GAIN
    else:
        margin = _SPHERE_GAIN_2D if dim <= 2 else _SPHERE_GAIN
    return flat**2 - stress**2 > margin**2 or flat > _DECISIVE_RATIO * stress + _NEGLIGIBLE
