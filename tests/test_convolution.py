import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from digitbook import Conv2D, MaxPool2D, check_gradients, distort
from digitbook.data.distortions import interpolate
from digitbook.fast.fourier import convolve_by_fourier
from digitbook.fast.patches import convolve_by_patches
from digitbook.nn.convolution import fourier_is_faster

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
        dx, [dW] = backward(np.cos(y))
        results.append((y, dx, dW))
    for ours, theirs in zip(*results):
        np.testing.assert_allclose(ours, theirs, atol=1e-9, strict=True)


def test_fourier_takes_whole_numbers(rng):
    x, W = rng.integers(9, size=(6, 2, 7, 3)), rng.integers(9, size=(3, 3, 2, 4))
    expected, _ = convolve_by_patches(x, W, 1, 1)
    np.testing.assert_allclose(convolve_by_fourier(x, W, 1, 1)[0], expected, atol=1e-9)


@pytest.mark.parametrize("sides", [(28, 2000), (2000, 28)])
def test_long_thin_images_go_by_patches(sides):
    W = np.empty((5, 5, 16, 16))
    assert fourier_is_faster(np.empty((16, 28, 28, 16)), W, stride=1)
    assert not fourier_is_faster(np.empty((16, *sides, 16)), W, stride=1)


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
