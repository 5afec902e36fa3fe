"""Three dimensions on a flat screen: a camera, and the faces that part the classes in a cube."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from linclass_gui.core.model import Model, class_scores

# The cube from −1 to 1, as six planes (a, b, c, d) that are positive inside it
_WALLS = np.column_stack([np.vstack([np.eye(3), -np.eye(3)]), np.ones(6)])
MOST_CLASSES = 10  # with more, the faces would hide each other


@dataclass(frozen=True)
class Camera:
    """A parallel projection of the cube from −1 to 1, whose third axis is up."""

    turn: float  # degrees round the upright axis
    tilt: float  # degrees above the floor

    def turned(self, across: float, down: float) -> "Camera":
        """The camera after the scene is turned by so many degrees."""
        return Camera((self.turn + across) % 360, min(90, max(-90, self.tilt + down)))

    @cached_property
    def _axes(self) -> np.ndarray:
        """The directions that are right, up and towards the viewer, as rows."""
        turn, tilt = np.radians([self.turn, self.tilt])
        right = np.array([np.cos(turn), -np.sin(turn), 0])
        away, upright = np.array([np.sin(turn), np.cos(turn), 0]), np.eye(3)[2]
        up = np.sin(tilt) * away + np.cos(tilt) * upright
        return np.array([right, up, np.cross(right, up)])

    def flatten(self, points: np.ndarray) -> np.ndarray:
        """From (…, 3) to (…, 2)."""
        return points @ self._axes[:2].T

    def nearness(self, points: np.ndarray) -> np.ndarray:
        return points @ self._axes[2]

    @property
    def far_corner(self) -> np.ndarray:
        """The corner at which the three walls meet that lie behind the scene."""
        return np.where(self._axes[2] > 0, -1.0, 1.0)


def faces(planes: Model, middle: np.ndarray, reach: np.ndarray) -> list[np.ndarray]:
    """The polygons (n, 3) on which the two highest scores of a model of three features are level.

    They lie in the cube from −1 to 1, which stands for the space from middle − reach to + reach.
    """
    in_cube = np.column_stack([planes.weights * reach, planes.bias + planes.weights @ middle])
    classes = class_scores(in_cube.T).T
    if len(classes) > MOST_CLASSES:
        return []
    found = []
    for first, second in combinations(range(len(classes)), 2):
        polygon = _square_on(classes[first] - classes[second])
        margins = classes[first] - np.delete(classes, [first, second], axis=0)
        for limit in (*_WALLS, *margins):
            polygon = _cut(polygon, limit)
        if len(polygon) > 2:
            found.append(polygon)
    return found


def _square_on(plane: np.ndarray) -> np.ndarray:
    """A square that lies on the plane (a, b, c, d), and is larger than the cube."""
    if not (length := np.linalg.norm(plane[:3])) or abs(plane[3]) > 2 * length:
        return np.empty((0, 3))
    normal = plane[:3] / length
    across = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
    along = np.cross(normal, across)
    return -plane[3] / length * normal + 4 * np.array([across, along, -across, -along])


def _cut(polygon: np.ndarray, limit: np.ndarray) -> np.ndarray:
    """The part of a convex polygon that lies on the positive side of the plane `limit`."""
    heights, kept = polygon @ limit[:3] + limit[3], []
    for start in range(len(polygon)):
        end = (start + 1) % len(polygon)
        if heights[start] >= 0:
            kept.append(polygon[start])
        if (heights[start] >= 0) != (heights[end] >= 0):
            share = heights[start] / (heights[start] - heights[end])
            kept.append(polygon[start] + share * (polygon[end] - polygon[start]))
    return np.reshape(kept, (-1, 3))


def behind(planes: Model, places: np.ndarray, reach: np.ndarray, camera: Camera) -> np.ndarray:
    """Which `places` lie beyond the boundary of two classes, for the camera. See `faces`."""
    w = np.diff(class_scores(planes.weights.T), axis=1)[:, 0]
    margins = np.diff(planes.scores(places), axis=1)[:, 0]
    return margins * camera.nearness(w * reach) < 0


def within_cube(path: np.ndarray) -> list[np.ndarray]:
    """The parts of a path (n, 3) that do not leave the cube."""
    inside = np.abs(path).max(axis=1) <= 1
    parts = np.split(path, np.flatnonzero(np.diff(inside)) + 1)
    return parts[0 if inside[0] else 1 :: 2]
