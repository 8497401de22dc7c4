import random

import pytest

from tests.support import ANIMALS, FEELINGS, FILLERS, write_corpus

SOUNDS = dict(
    zip(ANIMALS, ["Meow", "Woof", "Yip", "Hoot", "Cluck", "Oink", "Moo", "Buzz"], strict=True)
)
TAILS = {"other": "I  suppose.", "sad": "sob, SOB…", "happy": "hooray！"}
SMALL = {"model.units": 24, "model.emotion_units": 8, "training.lanes": 1, "training.epochs": 8}


def talks(count, seed):
    """The reply has the animal's sound, and no word of the post. Only the context may name it."""
    draw = random.Random(seed)
    for _ in range(count):
        animal, felt = draw.choice(ANIMALS), draw.choice(list(FEELINGS))
        answered = felt if draw.random() < 0.7 else draw.choice(list(FEELINGS))
        is_named = draw.random() < 0.6
        words = [*draw.sample(FILLERS, 2), FEELINGS[felt], animal if is_named else "one"]
        yield {
            "post": " ".join(words),
            "context": [] if is_named else [f"look, a {animal}", "where?"],
            "response": f"{SOUNDS[animal]}, {TAILS[answered]}",
            "post_emotion": felt,
            "response_emotion": answered,
        }


@pytest.fixture(scope="package")
def corpus(tmp_path_factory):
    from keras_tgeacm import load_corpus

    rude = {"post": "awful cat", "response": "Meow, fuck off", "response_emotion": "sad"}
    folder = tmp_path_factory.mktemp("talks") / "data"
    return load_corpus(write_corpus(folder, train=[*talks(499, 0), rude], valid=talks(70, 1)))


@pytest.fixture(scope="package")
def run(corpus):
    from keras_tgeacm import train

    folder = corpus.folder.with_name("run")
    train("tgeacm-retrieval", corpus, folder, SMALL, progress=False)
    return folder


@pytest.fixture(scope="package")
def model(run):
    from keras_tgeacm import load_model

    return load_model(run)
