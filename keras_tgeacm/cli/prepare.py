"""`tgeacm prepare`."""

import tempfile
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from keras_tgeacm.atomic import require_unused
from keras_tgeacm.errors import UserError

if TYPE_CHECKING:
    from keras_tgeacm.corpus.weak_labels import Labeller


class LabelSource(StrEnum):
    AUTO = "auto"
    EMOTICONS = "emoticons"
    REPLY_EMOJI = "reply-emoji"


def _column(holding: str) -> Any:
    return typer.Option(metavar="NAME", help=f"Header, key or column number of {holding}.")


def prepare(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE|FOLDER...", help="The corpus, or `cped` to download CPED."),
    ],
    out: Annotated[Path, typer.Option(metavar="DATA", help="The new corpus folder.")],
    format: Annotated[
        str | None, typer.Option(metavar="F", help="The format, if it is not recognised.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The encoding, if it is not recognised.")
    ] = None,
    classifier: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Label with a trained classifier.")
    ] = None,
    lexicon: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Label with a list of emotion words.")
    ] = None,
    label: Annotated[
        LabelSource | None,
        typer.Option(case_sensitive=False, help="Label by a pretrained model, or by emoji."),
    ] = None,
    relabel: Annotated[
        bool, typer.Option("--relabel", help="Replace the files' labels, not only fill gaps.")
    ] = False,
    review: Annotated[
        int, typer.Option(min=0, max=100_000, help="Least certain texts to write to review.xlsx.")
    ] = 200,
    corrections: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="Take labels from a corrected review.xlsx.")
    ] = None,
    emotions: Annotated[
        str, typer.Option(metavar="A,B,...", help="Every valid label, in the order of their ids.")
    ] = "",
    six: Annotated[
        bool, typer.Option("--six", help="Map to other, like, sad, disgust, angry and happy.")
    ] = False,
    post_column: Annotated[str | None, _column("the post")] = None,
    response_column: Annotated[str | None, _column("the reply")] = None,
    post_emotion_column: Annotated[str | None, _column("the post's emotion")] = None,
    response_emotion_column: Annotated[str | None, _column("the reply's emotion")] = None,
    text_column: Annotated[str | None, _column("a sentence or turn")] = None,
    emotion_column: Annotated[str | None, _column("a sentence's or turn's emotion")] = None,
    dialogue_column: Annotated[str | None, _column("a turn's dialogue")] = None,
    speaker_column: Annotated[str | None, _column("a turn's speaker")] = None,
    clean: Annotated[
        bool, typer.Option(help="Undo segmentation, and keep personal details out.")
    ] = True,
    max_length: Annotated[
        int | None,
        typer.Option(min=1, max=10_000, help="Drop rows with a longer text. [default: 1000]"),
    ] = None,
    context_turns: Annotated[int, typer.Option(min=0, help="Earlier turns to keep.")] = 40,
    held_out: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1e9,
            help="Size of valid and of test: a share, or rows. [default: 0.05, up to 5,000 rows]",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Chooses what is held out.")] = 0,
    official_splits: Annotated[
        bool,
        typer.Option(
            "--official-splits",
            help="Leave the files' own splits whole: keep repeats, overlaps and personal details.",
        ),
    ] = False,
    cped_url: Annotated[
        str | None, typer.Option(metavar="URL", envvar="TGEACM_CPED_URL", help="A mirror of CPED.")
    ] = None,
) -> None:
    """Read, clean, label and split a corpus."""
    from rich.console import Console

    from keras_tgeacm.corpus.preparing import PrepareOptions, prepare_corpus
    from keras_tgeacm.corpus.readers.records import ReadOptions
    from keras_tgeacm.corpus.summary import format_summary

    require_unused(out)
    if relabel and not (classifier or lexicon or label):
        raise UserError("--relabel needs --classifier, --lexicon or --label.")
    if emotions and label is LabelSource.REPLY_EMOJI:
        raise UserError("--emotions does not apply to --label reply-emoji, which has 64 classes.")
    columns = {
        "post": post_column,
        "response": response_column,
        "post_emotion": post_emotion_column,
        "response_emotion": response_emotion_column,
        "text": text_column,
        "emotion": emotion_column,
        "dialogue": dialogue_column,
        "speaker": speaker_column,
    }
    options = PrepareOptions(
        read=ReadOptions(
            format, {field: name for field, name in columns.items() if name}, encoding
        ),
        labeller=_labeller(classifier, lexicon, label),
        reply_emoji=label is LabelSource.REPLY_EMOJI,
        relabel=relabel,
        emotions=[name for name in emotions.replace("，", ",").split(",") if name.strip()],
        six=six,
        clean=clean,
        max_length=max_length,
        context_turns=context_turns,
        held_out=held_out,
        seed=seed,
        official_splits=official_splits,
        review=review,
        corrections=corrections,
    )
    console = Console(stderr=True)
    with ExitStack() as stack:
        status = stack.enter_context(console.status("reading"))
        if [str(file).lower() for file in files] == ["cped"] and not files[0].exists():
            from keras_tgeacm.corpus.download import CPED_URL, download_cped

            status.update("downloading CPED (Chen et al. 2022, Apache-2.0)")
            files = [Path(stack.enter_context(tempfile.TemporaryDirectory()))]
            download_cped(files[0], cped_url or CPED_URL)
        description = prepare_corpus(
            files, out, options, lambda stage, rows: status.update(f"{stage}: {rows:,} rows")
        )
    print(format_summary(description, out))
    ways = "\n".join(description["labelled_by"])
    if options.labeller and options.labeller.description not in ways:
        print("Every row had a label already. Add --relabel to replace them.")


def _labeller(
    classifier: Path | None, lexicon: Path | None, label: LabelSource | None
) -> Labeller | None:
    from keras_tgeacm.corpus.weak_labels import EmoticonLabeller, LexiconLabeller
    from keras_tgeacm.text.lexicons import read_emotion_lexicon

    if sum(way is not None for way in (classifier, lexicon, label)) > 1:
        raise UserError("choose one of --classifier, --lexicon and --label.")
    if classifier or label is LabelSource.AUTO:
        from keras_tgeacm.runtime import import_tensorflow_quietly

        import_tensorflow_quietly(one_dnn=True)
        from keras_tgeacm.labelling.classifier import load_classifier

        return load_classifier(classifier or "auto")
    if lexicon:
        return LexiconLabeller(read_emotion_lexicon(lexicon))
    return EmoticonLabeller() if label is LabelSource.EMOTICONS else None
