"""Give a digit the stroke width, size and position that MNIST's digits have."""

import numpy as np
from PIL import Image
from scipy import ndimage

from ...arrays import Array
from .marks import crop


def thicken(digit: Array, width: float = 2.5) -> Array:
    """A large mask of the strokes, widened if need be to `width` twentieths of it."""
    strokes = crop(resize(digit, 200, Image.Resampling.BILINEAR) > 0.4)
    size, share = max(strokes.shape), width / 20
    # Growing by r on each side adds 2r to the strokes' width and to the digit's size.
    r = max(0, (share * size - stroke_width(strokes)) / (2 * (1 - share)))
    distance = ndimage.distance_transform_edt(~np.pad(strokes, int(r) + 1))
    return crop(np.asarray(distance, float) <= r)


def stroke_width(strokes: Array) -> float:
    """A long ribbon's area is its width times half of its outline."""
    smooth = ndimage.gaussian_filter(np.pad(strokes, 3).astype(float), 0.7)
    outline = np.hypot(*np.gradient(smooth)).sum()
    return float(2 * smooth.sum() / outline)


def fit_to_box(strokes: Array) -> Array:
    """Shrink until the longer side is 20. Partly covered pixels come out grey."""
    return resize(strokes, 20, Image.Resampling.BOX)


def centre_by_mass(digit: Array) -> Array:
    """A `(28, 28, 1)` image with the ink's centre of mass nearest to pixel (14, 14)."""
    H, W = digit.shape
    corner = np.rint(14 - np.array(ndimage.center_of_mass(digit))).astype(int)
    top, left = corner.clip(0, (28 - H, 28 - W))  # never push ink over the edge
    image = np.zeros((28, 28, 1), np.float32)
    image[top : top + H, left : left + W, 0] = digit
    return image


def resize(image: Array, longer_side: int, method: Image.Resampling) -> Array:
    """Change the size but not the proportions."""
    H, W = (max(1, round(n * longer_side / max(image.shape))) for n in image.shape)
    picture = Image.fromarray(image.astype(np.float32)).resize((W, H), method)
    return np.asarray(picture).clip(0, 1)
