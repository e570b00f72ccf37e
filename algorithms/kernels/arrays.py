"""Names for the arrays that pass between modules."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]
Labels = NDArray[np.int16]

TRIMMED = -1
"""The label of a row that the fit chose to leave out."""

UNUSED = -2
"""The label of a row that the method could not use, such as one with a missing cell."""
