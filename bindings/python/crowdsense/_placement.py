"""Where a movable occluder stands."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Axis, axis_index, point, read_only, shaped, typed


class Placement:
    """An affine map from an occluder's own coordinates to the scene's. The default leaves it where it is.

    A door leaf modelled with its hinge at zero, swung open and then hung in its frame:
    `Placement().turned_degrees("z", 90).moved([4, 2])`.
    """

    def __init__(self, matrix: ArrayLike | None = None) -> None:
        """`matrix` is 3 by 4 or 4 by 4, with the translation in its last column."""
        array = np.eye(4) if matrix is None else shaped("matrix", typed("matrix", matrix, np.float64), (3, 4), (4, 4))
        if len(array) == 4 and array[3].tolist() != [0, 0, 0, 1]:
            raise ValueError(f"matrix[3] is {array[3]}, but must be [0 0 0 1]: the translation is the last column")
        self._matrix = read_only(np.vstack([array[:3], [0, 0, 0, 1]]))

    @property
    def matrix(self) -> NDArray[np.float64]:
        """The map, as a 4 by 4 matrix."""
        return self._matrix

    def moved(self, by: ArrayLike) -> "Placement":
        """Followed by a move."""
        move = np.eye(4)
        move[:3, 3] = point("by", by)
        return Placement(move[:3] @ self._matrix)

    def turned_degrees(self, axis: Axis, degrees: float, *, about: ArrayLike = (0, 0, 0)) -> "Placement":
        """Followed by a turn round an axis through `about`, anticlockwise when the axis points at the viewer."""
        if not math.isfinite(degrees):
            raise ValueError(f"degrees is {degrees}, but must be finite")
        first, second = ((axis_index("axis", axis) + step) % 3 for step in (1, 2))
        sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
        turn, hinge = np.eye(4), np.array(point("about", about))
        turn[np.ix_([first, second], [first, second])] = [[cos, -sin], [sin, cos]]
        return Placement(turn[:3] @ self.moved(-hinge).matrix).moved(hinge)

    def __repr__(self) -> str:
        return f"Placement({self._matrix[:3].tolist()})"
