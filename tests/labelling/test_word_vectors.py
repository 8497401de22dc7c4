import gzip

import numpy as np
import pytest

from keras_tgeacm.errors import UserError
from keras_tgeacm.text.word_vectors import load_vectors, save_vectors

WORDS = ["开心", "Apple", "apple", "null", "Paris", *(f"w{n}" for n in range(3000))]
MATRIX = np.random.default_rng(0).normal(size=(len(WORDS), 100)).astype(np.float32)
TEXT = "2 2\n今天很开心 1 2\n真是难过 3 -4e-1\n"


@pytest.mark.parametrize("name", ["v.txt", "v.txt.gz", "v.bin", "v.bin.gz"])
def test_reads_word2vecs_text_and_binary_formats(tmp_path, name):
    rows = (
        f"{word} ".encode()
        + (row.tobytes() if "bin" in name else f"{' '.join(map(str, row))}\n".encode())
        for word, row in zip(WORDS, MATRIX, strict=True)
    )
    data = f"{len(WORDS)} 100\n".encode() + b"".join(rows)
    (tmp_path / name).write_bytes(gzip.compress(data, 1) if name.endswith(".gz") else data)
    loaded = load_vectors(tmp_path / name, ["w2999", "apple", "absent", "paris", "开心", "null"])
    assert loaded.found.tolist() == [True, True, False, True, True, True]
    assert loaded.coverage == pytest.approx(5 / 6)
    np.testing.assert_array_equal(loaded.matrix[loaded.found], MATRIX[[-1, 2, 4, 0, 3]])
    assert not loaded.matrix[2].any()


def test_reads_the_c_tools_binary_rows_which_end_in_a_newline(tmp_path):
    rows = [f"{WORDS[n]} ".encode() + MATRIX[n].tobytes() + b"\n" for n in range(3)]
    (tmp_path / "v").write_bytes(b"3 100\n" + b"".join(rows))
    np.testing.assert_array_equal(load_vectors(tmp_path / "v", WORDS[:3]).matrix, MATRIX[:3])


@pytest.mark.parametrize("name", ["v.txt", "v.txt.gz"])
def test_saved_vectors_load_again(tmp_path, name):
    save_vectors(tmp_path / name, WORDS[:9], MATRIX[:9])
    np.testing.assert_allclose(load_vectors(tmp_path / name, WORDS[:9]).matrix, MATRIX[:9], 1e-4)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("gbk"),
        TEXT.replace("\n", " \r\n\r\n").encode(),
        TEXT.replace(" ", "\t").encode(),
        TEXT.removeprefix("2 2\n").encode(),
        (TEXT.replace("2 2", "4 2") + "\u3000 5 6\n真是难过 的 7 8\n").encode(),
    ],
)
def test_other_ways_to_save_give_the_same_vectors(tmp_path, content):
    (tmp_path / "v").write_bytes(content)
    loaded = load_vectors(tmp_path / "v", ["真是难过", "今天很开心"])
    np.testing.assert_allclose(loaded.matrix, [[3, -0.4], [1, 2]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a word2vec file"),
        (b"1 99999999\na 1\n", "not a word2vec file"),
        (b"2 2\nb 1 2\na 1 x\n", "line 3: expected a word and 2 numbers"),
        (b"2 2\na 1 2\nb 1", "line 3"),
        (b"2 2\na 1 2 3\nb 1 2 3\n", "line 2"),
        (b"3 2\na 1 2\n", "promises 3 words, and it holds 1"),
        (b"1 2\na 1 nan\n", "NaN"),
        (b"1 2\na \0\0\0\0\0\0\0", "promises 1 words, and it holds 0"),
        (gzip.compress(b"1 2\na 1 2\n")[:-12], "gzip file is cut short"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, message):
    (tmp_path / "v").write_bytes(content)
    with pytest.raises(UserError, match=message):
        load_vectors(tmp_path / "v", ["a"])
