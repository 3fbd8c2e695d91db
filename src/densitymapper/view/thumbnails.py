"""`images=`: a small picture of each row, encoded only when it is shown."""

from base64 import b64encode
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from ..arrays import Ints
from ..data.frames import require_index
from ..data.table import Table

_SIDE = 88  # twice the size on screen


class Thumbnails:
    def __init__(self, images: Any, table: Table) -> None:
        require_index("images", images, table.index)
        expected = f"images must be numbers of shape ({len(table):,} rows, height, width)"
        expected += ", or with 1, 3 or 4 channels after those"
        try:
            pixels = np.array(
                images if hasattr(images, "__array__") and images.ndim > 1 else list(images)
            )
        except (TypeError, ValueError):
            raise ValueError(f"{expected}, all of one size.") from None
        if pixels.ndim == 4 and pixels.shape[3] == 1:
            pixels = pixels[..., 0]
        is_shaped = pixels.ndim == 3 or pixels.shape[3:] in ((3,), (4,))
        if not (
            is_shaped and pixels.size and len(pixels) == len(table) and pixels.dtype.kind in "biuf"
        ):
            raise ValueError(f"{expected}; got {pixels.dtype} of shape {pixels.shape}.")
        self._pixels = pixels
        # One scale for all rows, so that a dim image stays dimmer than the others.
        sample = pixels[table.sample(np.arange(len(table)), pixels[0].size)]
        known = sample[np.isfinite(sample)] if sample.dtype.kind == "f" else sample
        self._ends = (float(known.min()), float(known.max())) if known.size else (0, 1)

    def __getitem__(self, row: int) -> str:
        """A PNG, as a data URL."""
        return self._encoded(self._pixels[row])

    def mean(self, rows: Ints) -> str:
        """The same for the mean of several rows' images."""
        return self._encoded(self._pixels[rows].mean(axis=0))

    def _encoded(self, pixels: Any) -> str:
        levels = np.interp(pixels, self._ends, (0, 255))
        image, file = Image.fromarray(np.nan_to_num(levels).round().astype(np.uint8)), BytesIO()
        image.thumbnail((_SIDE, _SIDE))
        image.save(file, "png")
        return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"
