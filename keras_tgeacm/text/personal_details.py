"""Finds phone, card and identity numbers, account ids and e-mail addresses in a text."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import phonenumbers
from stdnum import iban, luhn
from stdnum.br import cpf
from stdnum.ca import sin
from stdnum.cn import ric
from stdnum.es import dni
from stdnum.fr import nir
from stdnum.in_ import aadhaar
from stdnum.kr import rrn
from stdnum.us import ssn

PHONE, CARD, IDENTITY = "phone number", "card number", "identity number"
ACCOUNT, EMAIL, LONG_NUMBER = "account id", "e-mail address", "long number"


class Detail(NamedTuple):
    start: int
    end: int
    kind: str


# One character for one, so that places in the plain text are places in the original.
_PLAIN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "‐‑‒–—―−·・"), ord("-"))
    | {ord("İ"): ord("i")}
)
_CHINESE_APPS = "微信|威信号|薇信|v信|扣扣|企鹅号|抖音|快手|小红书|微博号|支付宝|支付寶|加v|加q|我q"
_APPS = """wechat|weixin|vx|wx|qq|skype|telegram|instagram|insta|ig|snapchat|snap|discord|whatsapp
    |kakao|kakaotalk|line|tiktok|twitter|facebook|venmo|paypal|gmail
    |gamertag|username|password"""
_LABELS = {
    PHONE: """电话|電話|手机|手機|座机|号码|號碼|热线|联系方式|联系|聯繫|聯絡|致电|拨打|请打|传真
        |전화번호|(?<![a-z])(?:tel|phone|telephone|mobile|cell|call|text|dial|ring|reach|fax
        |(?:my|his|her|our|home|work)\\ number)""",
    CARD: "卡号|卡號|银行卡|銀行卡|信用卡|账号|帐号|帳號|账户|帳戶|(?<![a-z])(?:card|account|acct)",
    IDENTITY: """身份证|身份證|身分證|护照|護照|证件|社保|驾照|驾驶证|学号
        |(?<![a-z])(?:ssn|social\\ security|passport|licen[cs]e|national\\ insurance|id)""",
    ACCOUNT: f"{_CHINESE_APPS}|密码|密碼|群号|(?<![a-z])(?:{_APPS})",
    EMAIL: "邮箱|郵箱|信箱|(?<![a-z])e-?mail",
}
_LINKING_WORDS = r"""(?:[ :=\#.是为為号號码碼我的]|就是|地址
    |(?<![a-z])(?:number|no|id|name|handle|address|is|me|us|him|her|at|on)(?![a-z])|'s){0,10}"""
_SERIES = "(?:(?<![a-z])[a-z]{1,2})?"  # As in a passport's E12345678.
_LABEL_BEFORE = {
    kind: re.compile(f"(?:{label}){_LINKING_WORDS}{_SERIES}$", re.VERBOSE)
    for kind, label in _LABELS.items()
}
_MAX_LABEL_LENGTH = 40

_EMAIL = re.compile(
    r"""[a-z0-9À-ɏ._%+-]{1,64}(?:
        @[\w-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}
      | \ ?(?:@|[(\[]at[)\]])\ ?(?:[a-z0-9-]+\ ?(?:\.|[(\[]?dot[)\]]?)\ ?){1,4}
        (?:com|cn|net|org|edu|gov|io|hk|tw|uk|de|fr|jp)(?![a-z])
      | \ at\ [a-z0-9-]+\ dot\ [a-z]{2,3}\b
      | (?:\ at\ |\#)(?:gmail|hotmail|outlook|icloud|qq|163|126)\.com
    )""",
    re.VERBOSE,
)
_NAME = r"[a-z][a-z0-9_.\#-]{3,40}[a-z0-9_]"
_ACCOUNT = re.compile(
    rf"""(?P<wechat>wxid_\w+)
      # After the bare name of an app, only what cannot be an ordinary word.
      | (?:{_LABELS[ACCOUNT]}|账号|帐号|帳號)(?!(?<=[a-z])[a-z])[吧搜]?,?{_LINKING_WORDS}
        (?=[a-z.\#-]{{1,40}}[\d_])(?P<odd>{_NAME})
      | (?:(?:{_CHINESE_APPS}|(?<![a-z])(?:vx|wx))[ :是号號]+|加我?微信
           |(?<![a-z])(?:{_APPS})\ ?(?:id|号|handle|username)(?:\ is\ |[ :是]+)
        )(?P<named>{_NAME})(?!\w)""",
    re.VERBOSE,
)
_SPELLED_MOBILE = re.compile("[一幺][三四五六七八九](?:[ -]?[零〇一幺二三四五六七八九]){9}")
_SLASHED_MOBILE = re.compile(r"(?<!\d)1[3-9]\d/\d{4}/\d{4}(?!\d)")
_MOBILE = re.compile(r"(?<!\d)(?:\+? ?(?:00)?86[ -]?)?1[3-9]\d(?:[ .-]{0,3}\d){8}(?!\d)")
_NUMBER = re.compile(r"(?:\+ ?)?(?:\( ?)?(?<!\d)\d(?:[ ().-]{0,3}\d){4,}(?:x(?![a-z]))?")
_IBAN = re.compile(r"(?<![a-z])[a-z]{2}\d\d(?: ?[a-z0-9]{4}){2,7}(?: ?\d{1,3})?")
_LETTERED_ID = re.compile(
    r"""(?<![a-z0-9])(?:
        [a-z][12]\d{8}                          # Taiwan
      | [a-z]{1,2}\d{6}\ ?\([0-9a]\)            # Hong Kong
      | [a-z]{2}(?:\ ?\d\d){3}\ ?[a-d](?<!\ a)  # British national insurance
      | (?P<spanish>\d{8}-?[a-z])
    )(?![a-z0-9])""",
    re.VERBOSE,
)

_DATE = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
# A number with one digit mistyped still gives a person away, so the plainest shapes need no check.
_SHAPES: list[tuple[str, str, Callable[[str], bool] | None]] = [
    (IDENTITY, rf"\d{{6}}[ -]?{_DATE}[ -]?\d{{3}}[\dx]", None),
    (IDENTITY, r"(?:\d[ -]?){17}[\dx]", ric.is_valid),
    (IDENTITY, r"\d{3}-\d\d-\d{4}", None),
    (IDENTITY, r"\d{3} \d\d \d{4}", ssn.is_valid),
    (IDENTITY, r"\d{6}-\d{7}", rrn.is_valid),
    (IDENTITY, r"\d{3}\.\d{3}\.\d{3}-\d\d", cpf.is_valid),
    (IDENTITY, r"\d{3}[ -]\d{3}[ -]\d{3}", sin.is_valid),
    (IDENTITY, r"\d{4} \d{4} \d{4}", aadhaar.is_valid),
    (IDENTITY, r"[12](?: ?\d){14}", nir.is_valid),
    (CARD, r"[3-6]\d{3}(?:[ -]{1,3}\d{4}){3}(?:[ -]\d{1,4})*|62(?: ?\d){14,17}", None),
    (CARD, r"[2-6](?:[ .-]?\d){12,18}", luhn.is_valid),
    (PHONE, r"(?:1[ .-])?(?:\( ?\d{3} ?\) ?|\d{3} ?[ .-] ?)\d{3,4} ?[ .-] ?\d{4}", None),
    (PHONE, r"\d{3}-\d{4}(?<!00)", None),  # A local number, and not 500-1000.
    (PHONE, r"[2-9]\d{3} \d{4}|[6-9]\d{4} \d{5}", None),  # Hong Kong and India.
]
_PHONE_REGIONS = ("CN", "US", "GB", "TW", "JP", "KR", "FR", "DE", "AU")
_HARMLESS = re.compile(
    rf"""\d{{1,6}}\.\d+ | {_DATE} | \d{{1,3}}(?:[ .]\d{{3}})*[ .]000 | \d{{1,4}}0{{4,}} | 5201314
      | [1-9]\d?(?:\ \d\d){{3,6}}
      | (?:19|20)\d\d(?:[ .-]{{1,3}}\d\d?){{2,3}} | \d\d?[.-]\d\d?[.-](?:19|20)\d\d(?:\ \d\d?)?
      | (?:19|20)\d\d(?:[ -]{{1,3}}(?:19|20)\d\d)+ | (?:\d{{1,3}}[03]0[ -]{{0,3}}){{2}}""",
    re.VERBOSE,
)
_QUANTITY_AFTER = re.compile(
    r" ?(?:[元块塊万萬亿億个個人次条條米吨年天秒分票%]|公里|美元"
    r"|(?:dollars|yuan|euros|pounds|people|points|views|times|miles|km|bytes|steps)\b)"
)
_THING_BEFORE = re.compile(
    r"(?:[$£€¥￥]|订单|訂單|单号|單號|编号|型号|快递"
    r"|(?<![a-z])(?:order|tracking|invoice|isbn|serial|ticket))"
    rf"{_LINKING_WORDS}{_SERIES}$",
    re.VERBOSE,
)

# Cheap tests, so that few texts meet the patterns above. Most Chinese fails the first.
_LETTER_OR_DIGIT = re.compile("[0-9A-Za-z０-９Ａ-ｚ三四五六七八九]")
_MANY_DIGITS = re.compile(r"\d(?:\W{0,3}\d){4}")
_CUE = re.compile(
    rf"""@|＠|at[)\]]|\ dot\ |\.com|[一幺][三四五六七八九]|密码|密碼|[账帐]号|帳號
      |{_CHINESE_APPS}|{_APPS}""",
    re.VERBOSE,
)


def find_detail(text: str) -> Detail | None:
    """Returns one of the text's personal details, if it has any."""
    if not _LETTER_OR_DIGIT.search(text):
        return None
    has_cue, has_digits = _CUE.search(text.lower()), _MANY_DIGITS.search(text)
    if not (has_cue or has_digits):
        return None
    plain = text.translate(_PLAIN).lower()
    found = next(_names(plain), None) if has_cue else None
    return found or (next(_numbers(plain), None) if has_digits else None)


def label_start(text: str, detail: Detail) -> int | None:
    """Returns where words such as `phone number is` begin, if they lead up to `detail`."""
    labelled = _label(text.translate(_PLAIN).lower(), detail.start)
    return labelled[1] if labelled else None


def _names(text: str) -> Iterator[Detail]:
    for match in _EMAIL.finditer(text):
        yield Detail(*match.span(), EMAIL)
    for match in _ACCOUNT.finditer(text):
        yield Detail(*match.span(match.lastgroup or 0), ACCOUNT)
    for match in _SPELLED_MOBILE.finditer(text):
        yield Detail(*match.span(), PHONE)


def _numbers(text: str) -> Iterator[Detail]:
    for match in _IBAN.finditer(text):
        # The pattern may have taken in a following word.
        if iban.is_valid(match[0]) or iban.is_valid(match[0].rpartition(" ")[0]):
            yield Detail(*match.span(), CARD)
    for match in _LETTERED_ID.finditer(text):
        if not match["spanish"] or dni.is_valid(match[0]):
            yield Detail(*match.span(), IDENTITY)
    for match in _SLASHED_MOBILE.finditer(text):
        yield Detail(*match.span(), PHONE)
    for match in _NUMBER.finditer(text):
        if kind := _kind_of_number(text, match):
            yield Detail(*match.span(), kind)


def _kind_of_number(text: str, match: re.Match[str]) -> str | None:
    number = match[0] if ")" in match[0] else match[0].lstrip("( ")
    digits = _digits(number)
    # Spaces may also separate two numbers.
    parts = [part for part in dict.fromkeys([number, *number.split()]) if len(_digits(part)) >= 7]
    is_amount = not number.startswith(("0", "+")) and _QUANTITY_AFTER.match(text, match.end())
    if _MOBILE.fullmatch(number) and not (is_amount and digits.endswith("0000")):
        return PHONE
    labelled = _label(text, match.start())
    if _HARMLESS.fullmatch(number) and not (labelled and number.isdecimal()):
        return None
    for part in parts:
        for kind, shape, is_valid in _SHAPES:
            if re.fullmatch(shape, part) and (is_valid is None or is_valid(_digits(part))):
                return kind
    if _THING_BEFORE.search(text, max(match.start() - _MAX_LABEL_LENGTH, 0), match.start()):
        return None
    if _MOBILE.search(number) or (not is_amount and any(map(_is_phone_number, parts))):
        return PHONE
    if is_amount:
        return None
    if labelled and len(digits) >= (5 if labelled[0] == ACCOUNT else 7):
        return labelled[0]
    # A QQ number or a local phone number has no shape of its own. 2333333 is laughter.
    is_unexplained = any(len(set(run)) > 3 for run in re.findall(r"\d{7,}", number))
    return LONG_NUMBER if is_unexplained else None


def _label(text: str, end: int) -> tuple[str, int] | None:
    """Returns the kind of detail that the words before `end` announce, and where they start."""
    start = max(end - _MAX_LABEL_LENGTH, 0)
    matches = ((kind, label.search(text, start, end)) for kind, label in _LABEL_BEFORE.items())
    labels = [(kind, match.start()) for kind, match in matches if match]
    return min(labels, key=lambda label: label[1], default=None)  # QQ号码 is no phone's 号码.


def _is_phone_number(number: str) -> bool:
    digits = _digits(number)
    if not 8 <= len(digits) <= 17:
        return False
    try:
        if number.startswith("+"):
            return phonenumbers.is_possible_number(phonenumbers.parse(number))
        # Without its leading zero, nearly any ten digits are a number somewhere.
        regions = _PHONE_REGIONS if digits.startswith("0") else ("US",)
        return len(digits) >= 9 and any(
            phonenumbers.is_valid_number(phonenumbers.parse(digits, region)) for region in regions
        )
    except phonenumbers.NumberParseException:
        return False


def _digits(number: str) -> str:
    return re.sub(r"[^\dx]", "", number)
