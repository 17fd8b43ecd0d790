from functools import partial

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from digitbook import (
    Conv2D,
    MaxPool2D,
    ReLU,
    Sequential,
    as_float64,
    check_gradients,
    distort,
    relative_error,
    small_cnn,
    wide_cnn,
)
from digitbook.data.distortions import interpolate
from digitbook.fast.fourier import convolve_by_fourier
from digitbook.fast.layout import batch_last
from digitbook.fast.patches import convolve_by_patches
from digitbook.fast.ties import restore_ties

few, side, size = st.integers(1, 3), st.integers(1, 9), st.integers(1, 5)
shapes = st.tuples(few, side, side, few)


def windows(x, k, stride):
    view = np.lib.stride_tricks.sliding_window_view(x, (k, k), axis=(1, 2))
    return view[:, ::stride, ::stride]  # (N, H', W', C, k, k)


@given(shapes, few, size, few, st.integers(0, 4))
def test_convolution(shape, c_out, k, stride, padding):
    assume(min(shape[1:3]) + 2 * padding >= k)
    rng = np.random.default_rng(0)
    x, layer = (
        rng.normal(size=shape),
        Conv2D(shape[3], c_out, k, stride, padding, rng=rng),
    )
    W, b = layer.params
    b[:] = rng.normal(size=c_out)
    padded = np.pad(x, [(0, 0), (padding, padding), (padding, padding), (0, 0)])
    expected = np.einsum("nijcrs,rscf->nijf", windows(padded, k, stride), W) + b
    np.testing.assert_allclose(layer(x)[0], expected, atol=1e-12)
    assert max(check_gradients(layer, x, rng=rng, samples=8).values()) < 1e-6


@given(shapes, few, size, few, st.integers(0, 4))
def test_fourier_agrees_with_patches(shape, c_out, k, stride, padding):
    N, H, W, C = shape
    assume(min(H, W) + 2 * padding >= k)
    rng = np.random.default_rng(0)
    arguments = rng.normal(size=(H, C, W, N)), rng.normal(size=(k, k, C, c_out))
    results = []
    for convolve in (convolve_by_fourier, convolve_by_patches):
        y, backward = convolve(*arguments, stride, padding)
        dx, dW = backward(np.cos(y), needs_dx=True)
        results.append((y, dx, dW))
    for ours, theirs in zip(*results):
        np.testing.assert_allclose(ours, theirs, atol=1e-9, strict=True)


def test_fourier_takes_whole_numbers(rng):
    x, W = rng.integers(9, size=(6, 2, 7, 3)), rng.integers(9, size=(3, 3, 2, 4))
    expected, _ = convolve_by_patches(x, W, 1, 1)
    np.testing.assert_allclose(convolve_by_fourier(x, W, 1, 1)[0], expected, atol=1e-9)


@pytest.mark.parametrize("make", [small_cnn, wide_cnn])
def test_only_small_images_take_the_fourier_route(make, rng):
    assert not Conv2D(32, 64, 5, rng=rng).fourier
    assert make(rng=rng).layers[3].fourier
    assert not make((16, 200, 1), rng=rng).layers[3].fourier


class LoopConv:
    """One sum at a time, so that equal patches are sure to give equal outputs."""

    def __init__(self, layer):
        self.params, self.padding = layer.params, layer.padding

    def __call__(self, x, rng=None):
        (W, b), P, k = self.params, self.padding, len(self.params[0])
        padded = np.pad(x, [(0, 0), (P, P), (P, P), (0, 0)])
        y = np.empty((*windows(padded, k, 1).shape[:3], len(b)), x.dtype)
        seen = {
            (n, i, j): np.s_[n, i : i + k, j : j + k]
            for n, i, j in np.ndindex(y.shape[:3])
        }
        for at, patch in seen.items():
            y[at] = (padded[patch][..., None] * W).sum(axis=(0, 1, 2)) + b

        def backward(dy):
            dx, dW = np.zeros_like(padded), np.zeros_like(W)
            for at, patch in seen.items():
                dx[patch] += W @ dy[at]
                dW += padded[patch][..., None] * dy[at]
            return dx[:, P:-P, P:-P], [dW, dy.sum(axis=(0, 1, 2))]

        return y, backward


@pytest.mark.parametrize("fourier", [False, True])
@pytest.mark.parametrize("bias", [0, 0.1])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_real_digits_get_the_gradients_of_plain_loops(mnist, rng, fourier, bias, dtype):
    conv = partial(Conv2D, size=5, padding=2, rng=rng, fourier=fourier)
    rest = ReLU(), MaxPool2D()
    net = Sequential(conv(1, 16), *rest, conv(16, 16), *rest)
    net = as_float64(net) if dtype is np.float64 else net
    for b in net.params[1::2]:
        b[:] = bias
    loops = Sequential(
        *(LoopConv(part) if part.params else part for part in net.layers)
    )
    x, dy = mnist.train.images[:5].astype(dtype), rng.random((5, 7, 7, 16), dtype)
    (dx, grads), (their_dx, their_grads) = net(x)[1](dy), loops(x)[1](dy)
    assert max(map(relative_error, [dx, *grads], [their_dx, *their_grads])) < 1e-4


@pytest.mark.parametrize("make", [small_cnn, wide_cnn, partial(wide_cnn, bias=0)])
@pytest.mark.parametrize("batch_size", [8, 5, 1])
def test_gradients_do_not_depend_on_how_digits_are_batched(
    mnist, rng, make, batch_size
):
    net, x = make(rng=rng), mnist.train.images[:16]
    dy = rng.standard_normal((16, 10), np.float32)
    cuts = [slice(i, i + batch_size) for i in range(0, 16, batch_size)]
    dxs, gradss = zip(*(net(x[cut])[1](dy[cut]) for cut in cuts))
    dx, grads = net(x)[1](dy)
    in_pieces = [np.concatenate(dxs), *map(sum, zip(*gradss))]
    assert max(map(relative_error, [dx, *grads], in_pieces)) < 1e-4


@given(shapes, size, few, st.integers(0, 2), st.sampled_from([0.02, 0.5, 0.98]))
def test_only_identical_patches_are_made_to_tie(shape, k, stride, padding, ink):
    assume(min(shape[1:3]) + 2 * padding >= k)
    rng = np.random.default_rng(0)
    x = 1.0 * (rng.random(shape) < ink)
    padded = np.pad(x, [(0, 0), (padding, padding), (padding, padding), (0, 0)])
    patches = windows(padded, k, stride)
    y = rng.random((*patches.shape[:3], 1))
    before = y.copy()
    restore_ties(batch_last(y), batch_last(x), k, stride, padding, clear_blanks=True)
    for n, i, j in np.ndindex(y.shape[:3]):
        twins = (patches[n] == patches[n, i, j]).all(axis=(2, 3, 4))
        assert y[n, i, j] in (before[n][twins] if patches[n, i, j].any() else [0])
        near = np.s_[max(i - 1, 0) : i + 2, max(j - 1, 0) : j + 2]
        assert (y[n][near][twins[near]] == y[n, i, j]).all()


@given(shapes, size, size)
def test_pooling(shape, k, stride):
    assume(min(shape[1:3]) >= k)
    rng = np.random.default_rng(0)
    x = rng.permutation(np.prod(shape)).reshape(shape) / 100  # no near ties
    layer = MaxPool2D(k, stride)
    np.testing.assert_array_equal(layer(x)[0], windows(x, k, stride).max(axis=(4, 5)))
    assert check_gradients(layer, x, rng=rng, samples=20)["x"] < 1e-6


@given(shapes, size, size, few)
def test_tied_maxima_pass_each_gradient_on_once(shape, k, stride, levels):
    assume(min(shape[1:3]) >= k)
    rng = np.random.default_rng(0)
    x = rng.integers(levels, size=shape) * 1.0
    y, backward = MaxPool2D(k, stride)(x)
    dy = rng.normal(size=y.shape)
    dx, _ = backward(dy)
    np.testing.assert_allclose(dx.sum(axis=(1, 2)), dy.sum(axis=(1, 2)), atol=1e-12)
    expected = np.zeros_like(x)
    for n, i, j, c in np.ndindex(y.shape):
        r, s = divmod(windows(x, k, stride)[n, i, j, c].argmax(), k)  # the first
        expected[n, i * stride + r, j * stride + s, c] += dy[n, i, j, c]
    np.testing.assert_allclose(dx, expected, atol=1e-12)


def test_the_first_of_a_tie_wins():
    y, backward = MaxPool2D()(np.array([0.0, 1, 1, 1]).reshape(1, 2, 2, 1))
    assert backward(y)[0].ravel().tolist() == [0, 1, 0, 0]


def test_interpolation_matches_scipy(rng):
    from scipy.ndimage import map_coordinates

    images = rng.random((3, 5, 7, 2))
    rows, columns = rng.uniform(-3, 9, (2, 3, 5, 7))
    ours = interpolate(images, rows, columns)
    for n, c in np.ndindex(3, 2):
        theirs = map_coordinates(
            images[n, ..., c], [rows[n], columns[n]], order=1, mode="grid-constant"
        )
        np.testing.assert_allclose(ours[n, ..., c], theirs, atol=1e-12)


@pytest.mark.parametrize("limit", ["degrees", "stretch", "shift"])
def test_each_distortion_has_an_effect(mnist, rng, limit):
    images, none = mnist.train.images[:8], {"degrees": 0, "stretch": 0, "shift": 0}
    np.testing.assert_array_equal(distort(images, rng, **none), images, strict=True)
    changed = distort(images, rng, **{**none, limit: 0.5})
    assert changed.dtype == np.float32
    assert np.abs(changed - images).max() > 0.02
