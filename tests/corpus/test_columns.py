import pytest

from keras_tgeacm.errors import UserError

POSTS = ["my bike is broken", "we moved house today", "雨下得好大啊", "I can't sleep"]


def table(write, header, *columns):
    rows = zip(*columns, [f"reply number {n}" for n in range(4)], strict=True)
    return write("a.csv", "\n".join([header, *map(",".join, rows)]))


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("user", ["Ann Lee", "Bo", "cy_88", "~ 🌸 dee ~"]),
        ("user", ["张三", "李小明", "王芳", "客户12"]),
        ("post", ["101", "102", "103", "104"]),
        ("prompt", ["You are a kind assistant."] * 4),
        ("source", ["网页", "电话", "网页", "网页"]),
    ],
)
def test_names_ids_and_constants_are_never_the_post(write, prepared, header, values):
    corpus = prepared(table(write, f"{header},content,reply", values, POSTS))
    assert {row["post"] for row in corpus.rows} == set(POSTS)


def test_names_beside_an_unknown_header_are_refused(write, prepared):
    path = table(write, "user,said,reply", ["Ann", "Bo", "Cy", "Dee"], POSTS)
    with pytest.raises(UserError, match="'user' holds names.*--post-column.*said"):
        prepared(path)
    assert {row["post"] for row in prepared(path, columns={"post": "said"}).rows} == set(POSTS)


def test_short_messages_under_user_are_posts(write, prepared):
    greetings = ["Hi", "Hello", "Thanks", "Bye"]
    corpus = prepared(table(write, "user,bot", greetings))
    assert {row["post"] for row in corpus.rows} == set(greetings)


def test_two_columns_of_free_text_are_both_named(write, prepared):
    with pytest.raises(UserError, match="both 'question' and 'message' could be the post"):
        prepared(table(write, "message,question,answer", POSTS, POSTS[::-1]))


def test_a_named_column_must_exist(write, prepared):
    with pytest.raises(UserError, match="unknown column 'posted'"):
        prepared(table(write, "post,reply", POSTS), columns={"post": "posted"})


def test_the_emotion_column_of_pairs_is_the_replys(write, prepared):
    path = table(write, "post,mood,reply", POSTS, ["sad"] * 4)
    assert prepared(path, columns={"emotion": "mood"}).pairs[0][2:] == ([], ["sad"])


def test_authors_are_speakers_only_if_they_recur(write, prepared):
    for authors, kind in (("ABAB", "pairs"), ("ABCD", "sentences")):
        path = table(write, "author,text,note", authors, POSTS)
        assert prepared(path).description["kind"] == kind


def test_an_agents_name_is_no_reply(write, prepared):
    path = table(write, "sender,agent,message,note", "ABAB", ["Bo"] * 2 + ["Cy"] * 2, POSTS)
    assert [row["response"] for row in prepared(path).train] == POSTS[1:]


@pytest.mark.parametrize("other", [["1", "2", "3", "4"], ["sad", "joy", "joy", "anger"], "ABAB"])
def test_a_headerless_table_of_other_data_is_no_dialogue(write, prepared, other):
    with pytest.raises(UserError, match="none of the first rows is a header"):
        prepared(write("a.txt", "\n".join(map("\t".join, zip(other, POSTS, strict=True)))))
