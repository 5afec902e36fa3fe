"""The arithmetic of the two derivations: where Δm comes from, and a plane's distances."""

from typing import NamedTuple

import numpy as np


class SlopeStep(NamedTuple):
    """The line y = m·x gives m·x, and we want target = (m + Δm)·x. So the error is Δm·x."""

    x: float
    target: float
    m: float

    @property
    def prediction(self) -> float:
        return self.m * self.x

    @property
    def error(self) -> float:
        return self.target - self.prediction

    @property
    def change(self) -> float:
        """Δm, which would take the line right through the target. At x = 0 no slope can help."""
        return self.error / self.x if self.x else np.nan


class PlaneThrough(NamedTuple):
    """The plane through `x0` with the normal `w`, and any other point `x`."""

    w: np.ndarray
    x0: np.ndarray
    x: np.ndarray

    @classmethod
    def of(cls, numbers: tuple[float, ...]) -> "PlaneThrough":
        return cls(*np.reshape(numbers, (3, 2)).astype(float))

    @property
    def numbers(self) -> tuple[float, ...]:
        return tuple(np.ravel(self).tolist())

    @property
    def b(self) -> float:
        """Every point x of the plane has w·(x − x0) = 0, which is w·x + b = 0 with this b."""
        return float(-self.w @ self.x0) + 0.0

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.w))

    def along_w(self, vector: np.ndarray) -> float:
        """The signed length of a vector's projection on w."""
        return float(vector @ self.w) / self.length if self.length else np.nan

    @property
    def from_origin(self) -> float:
        return abs(self.along_w(self.x0))

    @property
    def distance(self) -> float:
        """The signed distance of x from the plane."""
        return self.along_w(self.x - self.x0)
