"""What a saved model was trained to do: its loss, and the way from a raw score to an answer."""

from dataclasses import dataclass

import numpy as np

from algorithms import losses, metrics
from algorithms.arrays import Floats


@dataclass(frozen=True)
class Objective:
    name: str  # the library's own
    loss: str = ""  # ours, or "poisson"; none where only the link is known
    link: str = "identity"  # or "log", "logit" or "softmax"
    alpha: float = 0.5  # of a quantile
    scale: float = 1.0  # of the log-odds

    @property
    def classifies(self) -> bool:
        return self.link in ("logit", "softmax")

    def answers(self, scores: Floats) -> Floats:
        """Numbers, or a column of chances for each class."""
        if self.classifies:
            return losses.probabilities(scores * self.scale)
        return np.exp(np.minimum(scores, 200)) if self.link == "log" else scores

    def error(self, y: Floats, scores: Floats) -> float:
        """The mean loss, or for squared and unknown losses the RMSE. Classes come as codes."""
        if self.link == "softmax":
            truth = y[:, None] == np.arange(scores.shape[1])
            return float(losses.SoftmaxLoss().value(truth, scores).mean())
        if self.link == "logit":
            return float(losses.LogLoss().value(y, scores * self.scale).mean())
        answers = self.answers(scores)
        if self.loss == "poisson":
            return 2 * float(np.mean(y * (np.log(y.clip(1e-300)) - scores) - y + answers))
        if self.loss == "quantile":
            return float(losses.Quantile(self.alpha).value(y, answers).mean())
        if self.loss == "absolute_error":
            return metrics.mae(y, answers)
        return metrics.rmse(y, answers)
