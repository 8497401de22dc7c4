"""`tgeacm demo`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from keras_tgeacm.runtime import import_tensorflow_quietly

_KNOWN_POSTS = ("你好", "Hello!", "谢谢你", "I feel lonely")
_NEW_POSTS = (
    "明天考数学，好怕",
    "雨下得好大",
    "I just got a promotion at work!",
    "My dog is really sick",
)
_POSTS_FOR_EVERY_EMOTION = ("今天终于放假了", "I'm so sad")


def demo(
    out: Annotated[Path, Option(help="Where the run and its export go.")] = Path("tgeacm-demo"),
) -> None:
    """Train TG-EACM on the starter corpus, then evaluate it, export it and show its replies."""
    import_tensorflow_quietly()
    from keras_tgeacm.corpus.corpus import STARTER_CORPUS
    from keras_tgeacm.evaluation.evaluate import evaluate
    from keras_tgeacm.models.loading import find_export
    from keras_tgeacm.serving.versions import export_version
    from keras_tgeacm.training.train import train

    model = train("demo", STARTER_CORPUS, out)
    scores = evaluate(model, STARTER_CORPUS / "test.jsonl")
    export = find_export(out / "export") or export_version(model, out / "export")

    for title, posts in (("Posts from the corpus", _KNOWN_POSTS), ("New posts", _NEW_POSTS)):
        print(f"\n{title}")
        for reply in model.reply(posts):
            print(f"  {reply.post}  ({reply.perceived})\n    {reply.text}  ({reply.chosen})")
    for post in _POSTS_FOR_EVERY_EMOTION:
        print(f"\nWith each emotion: {post}")
        for reply in model.reply([post] * len(model.emotions), model.emotions):
            print(f"  {reply.chosen:<9}{reply.text}")
    print(
        f"\nOn the test split: perplexity {scores['perplexity']:.1f}, "
        f"Distinct-2 {scores['distinct_2']:.2f}.\n"
        "The starter corpus is small and model-written: scores on it show nothing about real data."
        f"\n\nTalk to the model:  tgeacm chat {out}"
        f"\nSee its training:   tensorboard --logdir {out / 'tensorboard'}"
        f"\nIts export:         {export}"
    )
