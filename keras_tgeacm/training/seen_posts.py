"""Hashes of the posts that a run was trained on, so that `evaluate` can leave them out."""

import os
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from keras_tgeacm.atomic import atomic_path
from keras_tgeacm.errors import UserError

if TYPE_CHECKING:
    from keras_tgeacm.corpus.corpus import Corpus

SEEN_POSTS_FILE = "seen_posts.npy"


def store_seen_posts(run: str | os.PathLike[str], corpus: Corpus, init: str | None = None) -> None:
    """Writes the hashes of the training posts into the run folder, with those of the run `init`.

    A file that is there already stays: a run's data never changes.
    """

    def hashed() -> dict[str, np.ndarray]:
        return {"hashes": np.unique(_hashes(pair.post for pair in corpus.pairs("train")))}

    file = Path(run) / SEEN_POSTS_FILE
    if not file.exists():
        hashes = corpus.cache.get(("seen posts",), hashed)["hashes"]
        hashes = np.union1d(hashes, _stored(init)) if init else hashes
        with atomic_path(file) as partial:
            np.save(partial, hashes)


def were_seen(model: str | os.PathLike[str], posts: Sequence[str]) -> np.ndarray:
    """Returns whether each post was trained on. Only a run folder with hashes can say yes."""
    return np.isin(_hashes(posts), _stored(model))


def _stored(run: str | os.PathLike[str]) -> np.ndarray:
    file = Path(run) / SEEN_POSTS_FILE
    try:
        return np.load(file) if file.is_file() else _hashes([])
    except ValueError, EOFError:
        raise UserError(f"{file} is damaged. Delete it, and every post counts as new.") from None


def _hashes(posts: Iterable[str]) -> np.ndarray:
    """Returns 64 bits for each post, whatever its case and spaces. Stored runs depend on this."""
    plain = ("".join(post.lower().split()).encode(errors="ignore") for post in posts)
    return np.frombuffer(b"".join(blake2b(each, digest_size=8).digest() for each in plain), "<u8")
