"""Convolution as a matrix product of kernels and patches."""

import numpy as np

from ..arrays import Array
from .layout import Convolved, count_positions, every, pad_sides


def convolve_by_patches(x: Array, W: Array, stride: int, padding: int) -> Convolved:
    """x `(H, c_in, W, N)` and kernels `(k, k, c_in, c_out)` to `(H', c_out, W', N)`."""
    k, _, c_in, c_out = W.shape
    shifted = unroll_columns(x, k, stride, padding)  # (padded H, k, c_in, W', N)
    height, width, N = count_positions(len(shifted), k, stride), *shifted.shape[3:]
    kernels = W.reshape(k * k * c_in, c_out)
    # k neighbouring rows of `shifted` are the patches of one whole row of outputs.
    bands = [slice(i * stride, i * stride + k) for i in range(height)]
    patches = [shifted[band].reshape(k * k * c_in, width * N) for band in bands]

    y = np.empty((height, c_out, width * N), np.result_type(x, W))
    for i in range(height):
        np.matmul(kernels.T, patches[i], out=y[i])

    def backward(dy: Array, needs_dx: bool) -> tuple[Array | None, Array]:
        dy = dy.reshape(y.shape)
        dW = np.zeros(kernels.shape, y.dtype)
        for i in range(height):
            dW += patches[i] @ dy[i].T
        if not needs_dx:
            return None, dW.reshape(W.shape)
        dshifted = np.zeros(shifted.shape, y.dtype)
        for i, band in enumerate(bands):
            dshifted[band] += (kernels @ dy[i]).reshape(k, k, c_in, width, N)
        return fold_columns(dshifted, x.shape, stride, padding), dW.reshape(W.shape)

    return y.reshape(height, c_out, width, N), backward


def unroll_columns(x: Array, k: int, stride: int, padding: int) -> Array:
    """Pad x, then make k copies: copy s holds the pixels under kernel column s."""
    width = count_positions(x.shape[2], k, stride, padding)
    x = pad_sides(x, padding)
    return np.stack([x[:, :, every(stride, s, width)] for s in range(k)], axis=1)


def fold_columns(
    dshifted: Array, x_shape: tuple[int, ...], stride: int, padding: int
) -> Array:
    """The backward pass of `unroll_columns`: a copied pixel sums its gradients."""
    (H, C, W, N), (padded_H, k, _, width, _) = x_shape, dshifted.shape
    dx = np.zeros((padded_H, C, W + 2 * padding, N), dshifted.dtype)
    for s in range(k):
        dx[:, :, every(stride, s, width)] += dshifted[:, s]
    return dx[padding : padding + H, :, padding : padding + W]
