"""The settings that suit a set of points, judged by its size and spread."""

import numpy as np

from linclass_gui.base.numerals import round_number
from linclass_gui.base.settings import Settings

FEWEST_TO_SPLIT = 10  # rows


def settings_for_table(X: np.ndarray) -> Settings:
    """Many features need smaller steps; many rows need smaller steps and fewer epochs."""
    rows, features = X.shape
    rate = min(0.1, 1 / features, 200 / max(rows, 1))
    epochs = min(30, max(3, 1_000_000 // max(rows, 1)))
    settings = Settings(lr=round_number(max(rate, min(0.002, 1 / features))), epochs=epochs)
    if rows < FEWEST_TO_SPLIT or is_truth_table(X):
        return settings.changed(test_share=0.0)
    return settings


def is_truth_table(X: np.ndarray) -> bool:
    """Whether X lists each combination of some two-valued inputs exactly once."""
    inputs = len(X).bit_length() - 1
    if not 0 < inputs <= 12 or len(X) != 2**inputs:
        return False
    X = X[:, np.ptp(X, axis=0) > 0]  # A column of ones for the bias is no input.
    if not 0 < X.shape[1] <= 2 * inputs or any(len(np.unique(feature)) != 2 for feature in X.T):
        return False
    # An input that is one-hot encoded has two features, and both differ from row 0 alike.
    bits = np.unique(X[0] != X, axis=1)
    return bits.shape[1] == inputs and len(np.unique(bits, axis=0)) == len(X)


def settings_for_images(X: np.ndarray, channels: int, classes: int) -> Settings:
    """A step moves a score by rate · error · ‖x‖², so the rate goes down as images grow."""
    sample = X[:: len(X) // 200 + 1].astype(np.float32)
    size = float(sample.var(axis=0).sum() / max(1.0, float(np.ptp(sample))) ** 2) + 1
    # Colour photographs are far from separable, and settle only with small steps. With a few
    # images of each class there is little time to learn, so the steps must be large.
    reach = 1.0 if len(X) < 20 * classes else 0.2 if channels == 1 else 0.08
    return Settings(lr=round_number(reach / size), epochs=10 if len(X) > 1000 else 30)
