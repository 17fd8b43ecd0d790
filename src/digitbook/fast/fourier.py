"""Convolution by the convolution theorem: small matrix products, one per frequency."""

import numpy as np

from ..arrays import Array
from .layout import Convolved
from .spectra import from_spectrum, to_spectrum, transforms


def convolve_by_fourier(x: Array, W: Array, stride: int, padding: int) -> Convolved:
    """The same function as `convolve_by_patches`, in fewer operations."""
    x = x.swapaxes(1, 2)  # (H, W, c_in, N)
    dtype = np.result_type(x, W, np.float32)  # the waves are not whole numbers
    A_x, A_W, A_y = transforms(*x.shape[:2], len(W), stride, padding, dtype)
    x_hat = to_spectrum(x, A_x)  # (frequencies, 2, c_in, N)
    y = from_spectrum(multiply(to_spectrum(W, A_W), x_hat), A_y)

    def backward(dy: Array, needs_dx: bool) -> tuple[Array | None, Array]:
        dy_hat = to_spectrum(dy.swapaxes(1, 2), A_y)  # (frequencies, 2, c_out, N)
        dW = from_spectrum(x_hat[:, np.newaxis] @ dy_hat[:, :, np.newaxis].mT, A_W)
        if not needs_dx:
            return None, dW
        dx = from_spectrum(multiply(to_spectrum(W.mT, A_W), dy_hat), A_x)
        return dx.swapaxes(1, 2).copy(), dW  # laid out for the layers below

    return y.swapaxes(1, 2), backward


def multiply(W_hat: Array, z_hat: Array) -> Array:
    """At each frequency, sum over the 2 parts and the a channels: `(F, 2, b, N)`."""
    (F, _, a, b), N = W_hat.shape, z_hat.shape[-1]
    product: Array = W_hat.reshape(F, 2, 2 * a, b).mT @ z_hat.reshape(F, 1, 2 * a, N)
    return product
