"""A toy task with a known answer, and models small enough to learn it in seconds."""

import json
import random

import numpy as np

from keras_tgeacm.config.presets import read_preset

ANIMALS = ["cat", "dog", "fox", "owl", "hen", "pig", "cow", "bee"]
FILLERS = ["today", "again", "here", "now", "outside"]
FEELINGS = {"other": "fine", "sad": "awful", "happy": "lovely"}

TINY = {
    "model.embedding_units": 16,
    "model.units": 24,
    "model.layers": 1,
    "model.cutoffs": [12, 18],
    "model.tail_units": [8, 6],
    "training.batch_size": 32,
    "training.learning_rate": 0.02,
    "training.embedding_rate_factor": 1,
    "training.warmup_steps": 3,
    "training.lanes": 1,
    "decoding.max_length": 8,
    "decoding.min_length": 1,
}


def tiny(preset, **changes):
    """Overrides that shrink any preset. `changes` spell `model.units` as `model__units`."""
    from keras_tgeacm.models.registry import model_class

    fields = model_class(read_preset(preset)["model"]["name"]).settings_class.model_fields
    overrides = {f"model.{name}": 8 for name in fields if name.endswith("_units")}
    overrides |= {k: v for k, v in TINY.items() if not k.startswith("model.") or k[6:] in fields}
    return overrides | {name.replace("__", "."): value for name, value in changes.items()}


def toy_pairs(count, seed):
    """The reply names the post's animal and a word for its own emotion, which mostly mirrors."""
    draw = random.Random(seed)
    for _ in range(count):
        animal, felt = draw.choice(ANIMALS), draw.choice(list(FEELINGS))
        answered = felt if draw.random() < 0.7 else draw.choice(list(FEELINGS))
        words = [*draw.sample(FILLERS, draw.randrange(3)), FEELINGS[felt], animal]
        yield {
            "post": " ".join(words),
            "response": f"{FEELINGS[answered]} {animal}" + draw.choice([".", " indeed."]),
            "post_emotion": felt,
            "response_emotion": answered,
            "context": [" ".join(FILLERS[: turn + 1]) for turn in range(len(words) - 2)],
        }


def write_corpus(folder, **splits):
    folder.mkdir(parents=True, exist_ok=True)
    for split, rows in splits.items():
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        (folder / f"{split}.jsonl").write_text("".join(lines), encoding="utf-8")
    return folder


def write_toy_corpus(folder):
    # 500 is no multiple of the batch size, so an epoch ends with a partial batch.
    return write_corpus(
        folder, train=toy_pairs(500, 0), valid=toy_pairs(40, 1), test=toy_pairs(40, 2)
    )


def randomize(layer, seed=0, spread=0.5):
    """Gives every trainable weight a value, so that no zero hides a mistake."""
    draw = np.random.default_rng(seed)
    for weight in layer.trainable_weights:
        weight.assign(draw.normal(0, spread, weight.shape).astype("float32"))
    return layer


def write_toy_lexicon(folder):
    path = folder / "vad.csv"
    rows = ["word,valence,arousal,dominance", "awful,2,6,3.5", "lovely,8,4,6", "fine,6,3,5.5"]
    path.write_text("\n".join(rows) + "\n")
    return str(path)


def first_batch(corpus, model, split="valid"):
    return model.batch_class(**next(iter(corpus.dataset(split, model))))


def reply_eagerly(model, posts, emotions=None, contexts=None, **options):
    """The outputs of `with_options`, without the seconds that tracing a graph takes."""
    import tensorflow as tf

    from keras_tgeacm.decoding.row_options import RowOptions
    from keras_tgeacm.decoding.source import reply_graph

    chosen = RowOptions.constant(model.default_options.changed(**options), len(posts))
    texts = (tf.constant(each or [""] * len(posts)) for each in (posts, contexts, emotions))
    return {name: output.numpy() for name, output in reply_graph(model, *texts, chosen).items()}
