import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitbook import numerical_gradient, relative_error, softmax, softmax_cross_entropy


@given(st.integers(1, 6), st.integers(2, 6))
def test_gradient(N, K):
    rng = np.random.default_rng(0)
    logits, labels = rng.normal(size=(N, K)), rng.integers(K, size=N)
    measured = numerical_gradient(lambda z: softmax_cross_entropy(z, labels)[0], logits)
    assert relative_error(softmax_cross_entropy(logits, labels)[1], measured) < 1e-7


def test_huge_logits_give_a_finite_loss():
    loss, dlogits = softmax_cross_entropy(np.float32([[1000, -1000]] * 2), [1, 0])
    assert loss == 1000
    assert dlogits.dtype == np.float32
    assert dlogits.tolist() == [[0.5, -0.5], [0, 0]]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (np.eye(3), "one-hot"),
        ([[0], [1], [2]], r"shape \(N,\)"),
        ([0, -1, 2], "negative"),
        ([0, 1, 3], "out of range"),
        ([0.0, 1.0, 2.0], "integers"),
        ([0], "3 examples but 1 labels"),
    ],
)
def test_bad_labels(labels, cause):
    with pytest.raises(ValueError, match=cause):
        softmax_cross_entropy(np.zeros((3, 3)), labels)


def test_lists_serve_as_logits():
    assert softmax([[7, 7]]).tolist() == [[0.5, 0.5]]
    assert softmax(np.uint8([[0, 200]]))[0] == pytest.approx([0, 1])
    assert softmax_cross_entropy([[7, 7]], [0])[1].tolist() == [[-0.5, 0.5]]
    with pytest.raises(ValueError, match=r"pass \[logits\]"):
        softmax([1, 2, 3])
