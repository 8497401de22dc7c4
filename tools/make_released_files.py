"""Stores tiny files of every format, for the tests that later releases open them.

Usage, with the Python of an installed release: python tools/make_released_files.py OUT.tar.xz
"""

import contextlib
import itertools
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from sentencepiece import sentencepiece_model_pb2

import keras_tgeacm as tg
from keras_tgeacm.config.presets import read_preset
from keras_tgeacm.corpus.corpus import STARTER_CORPUS
from keras_tgeacm.models.registry import model_class
from keras_tgeacm.text import tokenizer
from keras_tgeacm.training.checkpoints import Checkpoints
from keras_tgeacm.training.progress import Progress

POSTS = ["今天终于放假了", "我的猫生病了", "又要加班到半夜"]
RESPONSES = ["太好了，好好休息", "抱抱你", "真是辛苦"]
PRESETS = ["eacm", "seq2seq", "seq2seq-emb", "ecm", "mojitalk-base", "cvae", "ar-s2s"]


def overrides(preset: str) -> dict[str, Any]:
    fields = model_class(read_preset(preset)["model"]["name"]).settings_class.model_fields
    sizes: dict[str, Any] = {f"model.{name}": 6 for name in fields if name.endswith("units")}
    sizes |= {"model.layers": 1, "model.cutoffs": [20, 40], "model.tail_units": [4, 3]}
    lexicon = {"model.vad_lexicon": "vad.csv"} if "vad_lexicon" in fields else {}
    return sizes | lexicon | {"text.vocabulary_size": 80, "training.batch_size": 16}


def shrink_dictionary(text: str) -> None:
    """Drops the words that `text` lacks. The whole dictionary would add 7 MB to each file."""
    model = sentencepiece_model_pb2.ModelProto.FromString(tokenizer.jieba_dictionary())
    kept = [model.pieces[0], *(piece for piece in model.pieces if piece.piece in text)]
    del model.pieces[:]
    model.pieces.extend(kept)
    tokenizer.jieba_dictionary = model.SerializeToString


def answers(model: Any) -> dict[str, Any]:
    replies = model.reply(POSTS, "happy", search="greedy", max_length=5)
    return {
        "replies": [reply.text for reply in replies],
        "post_emotion": [reply.post_emotion for reply in replies],
        "nll": model.score(POSTS, RESPONSES).nll.tolist(),
    }


def make_files() -> None:
    with (STARTER_CORPUS / "train.jsonl").open(encoding="utf-8") as rows:
        text = "".join(itertools.islice(rows, 0, None, 8))
    Path("rows.jsonl").write_text(text, encoding="utf-8")
    Path("vad.csv").write_text("word,valence,arousal\n好,8,6\n太,6,7\n你,5,3\n", encoding="utf-8")
    prepare = "-m keras_tgeacm prepare rows.jsonl --out data --held-out 10"
    subprocess.run([sys.executable, *prepare.split()], check=True)
    shrink_dictionary(text + "".join(POSTS + RESPONSES))

    command = overrides("tgeacm") | {"training.schedule": "constant", "training.steps": 10}
    model = tg.train("tgeacm", "data", "run", command, progress=False)
    model.export("export")
    expected = {"posts": POSTS, "responses": RESPONSES, "command": command, "run": answers(model)}
    shutil.copytree("run", "continued")
    longer = command | {"training.steps": 14}
    expected["continued"] = answers(tg.train("tgeacm", "data", "continued", longer, progress=False))
    shutil.rmtree("continued")

    draw = np.random.default_rng(0)
    for preset in PRESETS:
        model = tg.build_model(preset, tg.load_corpus("data"), overrides(preset))
        for weight in model.trainable_weights:
            weight.assign(draw.normal(0, 0.7, weight.shape).round(1))
        Checkpoints(Path(preset), model).save(Progress())
        model.save(f"{preset}/model.keras")
        expected[preset] = answers(model)
    Path("expected.json").write_text(json.dumps(expected, ensure_ascii=False), encoding="utf-8")


if __name__ == "__main__":
    target = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        make_files()
        with tarfile.open(target, "w:xz") as archive:
            archive.add(".")
