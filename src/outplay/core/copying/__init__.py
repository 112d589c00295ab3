"""Whole copies of positions: playing on one does what playing on the original would, and leaves it alone."""

from outplay.core.copying.anatomy import ATOMS, attributes, is_native, is_plain_class, per_class
from outplay.core.copying.copier import MENDER, Copier, duplicate

__all__ = ["ATOMS", "MENDER", "Copier", "attributes", "duplicate", "is_native", "is_plain_class", "per_class"]
