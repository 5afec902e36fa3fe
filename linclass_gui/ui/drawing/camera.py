"""Three dimensions on a flat canvas. The projection is parallel, so that planes stay flat."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class Camera:
    """It looks at the cube from −1 to 1, whose third axis is up."""

    turn: float  # degrees round the upright axis
    tilt: float  # degrees above the floor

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
