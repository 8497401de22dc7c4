"""Hashes of the posts that a run was trained on, so that `evaluate` can leave them out."""

import os
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from pathlib import Path

import numpy as np

from keras_tgeacm.atomic import atomic_path
from keras_tgeacm.errors import UserError

SEEN_POSTS_FILE = "seen_posts.npy"


def store_seen_posts(
    run: str | os.PathLike[str], posts: Iterable[str], init: str | None = None
) -> None:
    """Writes the hashes of `posts` into the run folder, with those of the run `init`.

    A file that is there already stays, and `posts` is not read: a run's data never changes.
    """
    file = Path(run) / SEEN_POSTS_FILE
    if not file.exists():
        hashes = np.union1d(_hashes(posts), _stored(init) if init else _hashes([]))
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
