"""How far a run has come, and how far it may go."""

import math
from dataclasses import dataclass, field

from keras_tgeacm.config.settings import TrainingSettings

_DEFAULT_EPOCHS = 3
_LEAST_DEFAULT_STEPS = 1000
_DEFAULT_ROUND_STEPS = (50, 500)


@dataclass
class Progress:
    """With the weights and the optimizer, all that a resumed run needs."""

    step: int = 0
    seconds: float = 0.0
    timed_steps: int = 0
    timed_seconds: float = 0.0
    """The clock over all steps but the first of each start, which includes tracing."""
    best_loss: float | None = None
    best_step: int = 0
    rounds_without_gain: int = 0
    history: list[dict[str, float]] = field(default_factory=list)
    """The logs of each round of steps, which ends with a validation."""
    round_totals: dict[str, list[float]] = field(default_factory=dict)


class Budget:
    """Whichever of the epochs, steps and minutes that are given runs out first."""

    def __init__(self, settings: TrainingSettings, steps_per_epoch: int) -> None:
        self.seconds = settings.minutes * 60 if settings.minutes else math.inf
        by_epochs = math.ceil(settings.epochs * steps_per_epoch) if settings.epochs else math.inf
        self.steps = min(math.inf if settings.steps is None else settings.steps, by_epochs)
        if self.steps == self.seconds == math.inf:
            self.steps = max(_DEFAULT_EPOCHS * steps_per_epoch, _LEAST_DEFAULT_STEPS)
        self.patience = settings.patience or math.inf
        fewest, most = _DEFAULT_ROUND_STEPS
        self.round_steps = settings.validate_every or min(max(steps_per_epoch, fewest), most)

    def spent(self, progress: Progress) -> float:
        """From 0 to 1."""
        by_steps = progress.step / self.steps if self.steps else 1.0
        return min(1.0, max(by_steps, progress.seconds / self.seconds))

    def exceeds(self, other: Budget) -> bool:
        return self.steps > other.steps or self.seconds > other.seconds

    def is_over(self, progress: Progress) -> bool:
        return self.spent(progress) >= 1 or progress.rounds_without_gain >= self.patience
