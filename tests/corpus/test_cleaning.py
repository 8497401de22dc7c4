import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keras_tgeacm.text.cleaning import looks_segmented, screen


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("今天 天气 真 不错 ， 走 吧 ！", "今天天气真不错，走吧！"),
        ("我 想 听 let it be ， 好 吗 [ 哈哈 ]", "我想听let it be，好吗[哈哈]"),
        ("I ’ ll go , but I ’ Ve no time .", "I'll go, but I've no time."),
        ("i 'm sure you can 't", "i'm sure you can't"),
        ("I do n't know", "I don't know"),
        ("It costs $ 5 , 000 in the U . S . now .", "It costs $5,000 in the U.S. now."),
        ('She said " go home " ( twice ) .', 'She said "go home" (twice).'),
        ("Take it.Thanks , the boys ' room is free .", "Take it. Thanks, the boys' room is free."),
        ("he\x92s here &amp; well\r\n now", "he's here & well now"),
        ("@小王 你来吗", "你来吗"),
        ("回复@小王:来了", "来了"),
        ("好看//@小王:不错", "好看"),
        ("回复 @ 小 王 ： 我 来 了", "我来了"),
        ("@ann @bob_1 is that true? @cy", "is that true?"),
        ("太好笑了 @小王 @小李", "太好笑了"),
        ("真不错http://t.cn/Ab3?x=1", "真不错"),
        ("What a day! https://example.org/a t.co/b", "What a day!"),
        ("真 不错 http : / / t . cn / Ab3", "真不错"),
        ("新 的 报告 alink", "新的报告"),
        ('<p>A <a href="http://example.org">new</a> day</p>one<BR/>two', "A new day one two"),
        ("我的手机是139—8765—4321，请回电", "请回电"),
        ("你好，邮箱：ab@example.com，谢谢", "你好，谢谢"),
        ("Sure. My phone number is (202) 555-0143.", "Sure."),
    ],
)
def test_cleans(raw, cleaned):
    assert screen(raw) == (cleaned, None)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("thanks @some_one for that", "mention"),
        ("I met @ann", "mention"),
        ("@ann is my friend", "mention"),
        ("@小李明天我们一起去看电影好不好", "mention"),
        ("多亏@小李帮我搬家", "mention"),
        ("看http://t.cn/Ab3?x=1这个", "link"),
        ("see https://example.org/a.", "link"),
        ("find t.me/someone there", "link"),
        ("try www . example . com today", "link"),
        ("看 这个 http : / / t . cn / Ab3 好 吗", "link"),
        ("写信到a.b@example.com吧", "e-mail address"),
        ("mail ab @ example . com today", "e-mail address"),
        ("zoë@example.de", "e-mail address"),
        ("it's ann at example dot com", "e-mail address"),
        ("打到6222 0212 3456 7890 123吧", "card number"),
        ("use 378282246310005 then", "card number"),
        ("pay GB82 WEST 1234 5698 7654 32 soon", "card number"),
        ("是440301 19900101 123X吗", "identity number"),
        ("it was 219-09-9999", "identity number"),
        ("护照号E12345678", "identity number"),
        ("加我微信 sunny_day88", "account id"),
        ("我 的 微信 是 sunnyday", "account id"),
        ("微信lily_0921找我", "account id"),
        ("Add me on Snapchat, jess_k22.", "account id"),
        ("總機02-2736-4419分機十二", "phone number"),
        ("找wxid_q1w2e3", "account id"),
        ("QQ号码：58213", "account id"),
        ("add me on discord: ann#1234", "account id"),
        ("83920174", "long number"),
        ("1.13900139001 2.13900139002", "phone number"),
        ("幺三九八七六五四三二一", "phone number"),
        ("If you need me, my number is 555-0143", "phone number"),
        ("电话13900139001，13900139002", "phone number"),
    ],
)
def test_drops_what_would_leave_a_hole(text, reason):
    assert screen(text) == ("", reason)


@pytest.mark.parametrize(
    "number",
    [
        "13800138000",
        "138 0013 8000",
        "138-0013-8000",
        "+86 13800138000",
        "１３８００１３８０００",
        "010-65551234",
        "(010) 6555 1234",
        "400-555-0199",
        "(202) 555-0143",
        "202.555.0143",
        "+44 20 7946 0958",
        "555-0143",
        "65551234",
    ],
)
def test_finds_phone_numbers(number):
    assert screen(f"call {number} now") == ("", "phone number")
    assert screen(f"请打{number}找我") == ("", "phone number")


@pytest.mark.parametrize(
    "text",
    [
        "null",
        "订单号202503041234到了，一共23456789元",
        "I use github.com and/or Instagram daily",
        "2 pens @3 each @_@",
        "记得@我，0830-1730都在",
        "is x<b and y>z, or is <b> a tag?",
        "666",
        "23333333333",
        "from 500-1000 to 10000000, in 2012-2013",
        "on 2013-05-20 or 20130520, pi was 3.14159265",
        "meet @ 5 :) it's 'all' good ;)",
        "我这儿堵车呢 你先吃饭吧",
        "好开心[哈哈]👨‍👩‍👧",
    ],
)
def test_leaves_ordinary_text(text):
    assert screen(text) == (text, None)


def test_a_file_shows_segmentation_that_one_short_text_cannot():
    assert looks_segmented(["心疼 你", "我 也 是 这么 想 的"])
    assert not looks_segmented(["心疼 你", "我也是这么想的"])
    assert screen("心疼 你", segmented=True) == ("心疼你", None)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters() | st.sampled_from(" 你a'.@1\n\ud83d")), st.booleans())
def test_any_text_becomes_one_encodable_line(text, segmented):
    cleaned, _ = screen(text, segmented)
    assert cleaned.encode().decode() == " ".join(cleaned.split())
