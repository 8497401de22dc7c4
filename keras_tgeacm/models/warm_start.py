"""Starts a model from the weights of another."""

import logging
import os
from collections.abc import Collection, Iterable

import keras
import numpy as np

from keras_tgeacm.errors import UserError
from keras_tgeacm.models.loading import load_live_model
from keras_tgeacm.models.response_model import ResponseModel
from keras_tgeacm.models.weight_names import named_weights


def warm_start(model: ResponseModel, source: ResponseModel | str | os.PathLike[str]) -> list[str]:
    """Copies every weight that `source` has under the same name, and returns those names.

    `model` may have more words and emotions, after the source's. Where a layer has more inputs or
    outputs than before, the new ones get zero weights, so it computes what the source's did.
    """
    origin = "the given model" if isinstance(source, ResponseModel) else str(source)
    source = source if isinstance(source, ResponseModel) else load_live_model(source)
    _require_same_beginning(model, source, origin)
    theirs, ours = dict(named_weights(source)), dict(named_weights(model))
    if _depths(ours, theirs) != _depths(theirs, ours) or _softmax(model) != _softmax(source):
        raise UserError(f"cannot start from {origin}. {_differences(model, source)}")
    added_emotions = len(model.emotions) - len(source.emotions)
    values, grown = {}, []
    for name, weight in ours.items():
        # A layer that wraps the source's layer adds one step to its path.
        found = next((path for path in _paths(name) if path in theirs), None)
        if found is None or not weight.trainable:
            continue
        if (value := model.inherited(name, theirs[found].numpy(), source)) is None:
            continue
        if value.shape == tuple(weight.shape):
            values[name] = value
            continue
        if not _can_grow(name, value.shape, weight.shape, added_emotions):
            raise UserError(
                f"cannot start from {origin}: its {found} is {value.shape}, and this model's is "
                f"{tuple(weight.shape)}. {_differences(model, source)}"
            )
        values[name] = _grown(value, weight, _tails(found, theirs), _tails(name, ours))
        grown.append(name)
    for name, value in values.items():
        ours[name].assign(value)
    model.after_warm_start(list(values))
    logging.getLogger(__name__).info(
        "Took %d of %d weights from %s, in: %s. Widened with zeros: %s. New: %s.",
        len(values),
        len(ours),
        origin,
        _layers(list(values)),
        ", ".join(grown) or "none",
        _layers([name for name in ours if name not in values], depth=2),
    )
    return list(values)


def _can_grow(name: str, old: tuple[int, ...], new: tuple[int, ...], emotions: int) -> bool:
    """Inputs, words and emotions may be added. Any other size is a setting that differs."""
    *inputs, outputs = np.subtract(new, old)
    is_by_word = ".head." in name or ".logits." in name
    outputs_fit = outputs in (0, emotions) or (outputs > 0 and is_by_word)
    has_rows = name.endswith((".kernel", ".table"))
    return outputs_fit and all(
        added in (0, emotions) or (added > 0 and has_rows) for added in inputs
    )


def _grown(value: np.ndarray, weight: keras.Variable, old_tails: int, new_tails: int) -> np.ndarray:
    """`value` in the shape of `weight`. A new word's vector and a new bias stay as they began."""
    grown = np.zeros(weight.shape) if weight.name == "kernel" else weight.numpy()
    # The head of a softmax has its words, and then a class for each tail.
    first_tail = weight.shape[-1] - new_tails
    columns = np.r_[: value.shape[-1] - old_tails, first_tail : first_tail + old_tails]
    grown[(*map(slice, value.shape[:-1]), columns)] = value
    return grown


def _tails(name: str, names: Collection[str]) -> int:
    """How many tails the softmax has, if `name` is a weight of its head."""
    softmax, is_head, _ = name.rpartition(".head.")
    prefix = f"{softmax}.tails."
    return sum(n.startswith(prefix) and n.endswith(".bias") for n in names) if is_head else 0


def _softmax(model: ResponseModel) -> list[int] | None:
    """Where the model's softmax may begin a tail."""
    own = model.settings.model
    return own.cutoffs if getattr(own, "softmax", None) == "adaptive" else None


def _paths(name: str) -> list[str]:
    first, *rest = name.split(".")
    return [name, ".".join([first, *rest[1:]])] if len(rest) > 2 else [name]


def _depths(names: Iterable[str], others: Iterable[str]) -> set[str]:
    """The GRU layers in those stacks that both models have."""
    stacks = {name.partition(".grus.")[0] for name in others}
    return {name for name in names if ".grus." in name and name.partition(".grus.")[0] in stacks}


def _layers(names: Iterable[str], depth: int = 1) -> str:
    return ", ".join(dict.fromkeys(".".join(n.split(".")[:depth]) for n in names)) or "none"


def _require_same_beginning(model: ResponseModel, source: ResponseModel, origin: str) -> None:
    """Weights are found by the numbers of words and emotions, so those must mean the same."""
    advice = "Build the model with training.init, so that it takes them over."
    ours, theirs = model.blueprint.vocabulary.words, source.blueprint.vocabulary.words
    if ours[: len(theirs)] != theirs:
        raise UserError(
            f"cannot start from {origin}: its vocabulary has {len(theirs):,} tokens and this one "
            f"{len(ours):,}, with {len(set(ours) & set(theirs)):,} in common. {advice}"
        )
    if model.emotions[: len(source.emotions)] != source.emotions:
        raise UserError(
            f"cannot start from {origin}: it has the emotions {', '.join(source.emotions)}, "
            f"and this model has {', '.join(model.emotions)}. {advice}"
        )


def _differences(model: ResponseModel, source: ResponseModel) -> str:
    ours, theirs = model.settings.model.model_dump(), source.settings.model.model_dump()
    differing = [
        f"model.{name} is {theirs[name]} there and {value} here"
        for name, value in ours.items()
        if theirs.get(name, value) != value
    ]
    return f"What differs: {'; '.join(differing) or 'the data'}."
