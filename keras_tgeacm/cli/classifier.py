"""`tgeacm classifier train`, `predict` and `evaluate`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

if TYPE_CHECKING:
    from keras_tgeacm.labelling.classifier import Classifier

app = Typer(help="Train and use emotion classifiers.", no_args_is_help=True)

Folder = Annotated[Path, Argument(help="A folder written by `tgeacm classifier train`, or auto.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


@app.command()
def train(
    preset: Annotated[str, Argument(help="bilstm, bert, lexicon, or a YAML file.")],
    data: Annotated[Path, Option(help="A folder with train and valid files: sentences or pairs.")],
    out: Annotated[Path, Option(help="The folder to write.")],
    overrides: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting.")
    ] = None,
    teacher: Annotated[
        Path | None, Option(help="A classifier to distil: a folder, or auto.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, Option(help="A file or corpus of texts for the teacher to label.")
    ] = None,
) -> None:
    """Train a classifier on labelled text."""
    from keras_tgeacm.runtime import import_tensorflow_quietly

    import_tensorflow_quietly(one_dnn=True)
    from keras_tgeacm.labelling.training import train_classifier

    trained = train_classifier(preset, data, out, overrides or (), teacher, unlabelled or ())
    print(f"{out}: {trained.description}")


@app.command()
def predict(
    classifier: Folder,
    file: Annotated[Path | None, Argument(help="One text a line. Default: standard input.")] = None,
    as_json: Json = False,
) -> None:
    """Print the top emotion of each line; with --json, also the secondary and probabilities."""
    from itertools import batched

    from keras_tgeacm.text.files import decode_lines, read_lines

    loaded = _load(classifier)
    lines = read_lines(file) if file else decode_lines(sys.stdin.buffer.read())
    for texts in batched(lines, 16_384, strict=False):
        probabilities = loaded.probabilities(texts)
        rows = zip(texts, loaded.decide(probabilities), probabilities.tolist(), strict=True)
        for text, label, values in rows:
            by_name = dict(zip(loaded.emotions, values, strict=True))
            row = {"text": text, "emotion": label, "probabilities": by_name}
            print(json.dumps(row, ensure_ascii=False) if as_json else label[0])


@app.command()
def evaluate(
    classifier: Folder,
    data: Annotated[Path, Option(help="A labelled file, or a folder with a test file.")],
    as_json: Json = False,
) -> None:
    """Print accuracy and F1 on labelled text."""
    from dataclasses import asdict

    from keras_tgeacm.labelling.examples import read_examples, split_file
    from keras_tgeacm.labelling.scores import score

    examples = read_examples(split_file(data, "test"))
    scores = score(_load(classifier), *examples)
    print(json.dumps(asdict(scores), ensure_ascii=False) if as_json else scores)


def _load(folder: Path) -> Classifier:
    from keras_tgeacm.runtime import import_tensorflow_quietly

    import_tensorflow_quietly(one_dnn=True)
    from keras_tgeacm.labelling.classifier import load_classifier

    return load_classifier(folder)
