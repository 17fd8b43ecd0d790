"""scikit-learn, on float32."""

import warnings
from functools import partial

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import BernoulliRBM, MLPClassifier

from .work import EXAMPLES, MLP_SIZES, Job, read_input

warnings.simplefilter("ignore", ConvergenceWarning)  # one epoch is what we asked for
images, labels = read_input("train")
rows = images.reshape(-1, 784)


def mlp_steps() -> Job:
    net = MLPClassifier(
        MLP_SIZES[1:-1], solver="sgd", alpha=0, batch_size=200, max_iter=1,
        learning_rate_init=0.1, nesterovs_momentum=False, random_state=0,
    )  # fmt: skip
    return partial(net.fit, rows[: EXAMPLES["mlp"]], labels[: EXAMPLES["mlp"]])


def rbm_steps() -> Job:
    rbm = BernoulliRBM(
        400, learning_rate=0.05, batch_size=100, n_iter=1, random_state=0
    )
    return partial(rbm.fit, rows[: EXAMPLES["rbm"]])
