"""Every pair of features, drawn and rated, to find the best two."""

from linclass_gui.ui.views.pairs.view import PairsView

__all__ = ["PairsView"]
