"""Finds the corpus among files and folders: which belong together, and in what format."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from keras_tgeacm.corpus.readers import plain_text
from keras_tgeacm.corpus.readers.aligned import read_aligned, read_dailydialog, read_mojitalk
from keras_tgeacm.corpus.readers.chat_json import CHAT_APPS, app_of_export, read_chat_export
from keras_tgeacm.corpus.readers.chatterbot import read_chatterbot
from keras_tgeacm.corpus.readers.goemotions import goemotions_tsv_source, is_goemotions_tsv
from keras_tgeacm.corpus.readers.json_formats import SHAPED_FORMATS, json_source, source_of_rows
from keras_tgeacm.corpus.readers.layout_choice import LAYOUT_FORMATS
from keras_tgeacm.corpus.readers.nlpcc import read_nlpcc
from keras_tgeacm.corpus.readers.parquet import is_parquet, read_parquet
from keras_tgeacm.corpus.readers.records import ReadOptions, Source, UnknownFormatError
from keras_tgeacm.corpus.readers.table_formats import table_source
from keras_tgeacm.corpus.readers.whatsapp import is_whatsapp, read_whatsapp
from keras_tgeacm.errors import UserError, unknown_name
from keras_tgeacm.text.files import read_lines, read_start, require_file
from keras_tgeacm.text.tables import header_key
from keras_tgeacm.text.workbooks import is_workbook

_TWO_FILE_READERS = {
    "aligned": read_aligned,
    "mojitalk": read_mojitalk,
    "dailydialog": read_dailydialog,
}
_TEXT_READERS = {
    "nlpcc": read_nlpcc,
    "whatsapp": read_whatsapp,
    "qq": plain_text.read_headed_messages,
    "chatterbot": read_chatterbot,
    "conv": plain_text.read_conv,
    "lines": plain_text.read_line_dialogues,
    "paragraphs": plain_text.read_paragraph_dialogues,
}
# Any notes may look like these.
_LOOSE_FORMATS = ("lines", "paragraphs")
_JSON_FORMATS = ("jsonl", "json", *SHAPED_FORMATS)
_TABLE_FORMATS = ("csv", "tsv", "xlsx")
FORMATS = tuple(
    dict.fromkeys(
        [*_TABLE_FORMATS, *_JSON_FORMATS, "parquet", *LAYOUT_FORMATS, *CHAT_APPS]
        + [*_TEXT_READERS, *_TWO_FILE_READERS]
    )
)
_FORMAT_ALIASES = {
    "stc": "aligned",
    "lccc": "dialogues",
    "sharegpt": "messages",
    "empathetic": "empatheticdialogues",
    "nlpcc2013": "nlpcc",
    "nlpcc2014": "nlpcc",
    "xml": "nlpcc",
}

# A format, a word in the name of its first file, and the word in that place in its second.
_PARTNER_NAMES = [
    ("mojitalk", "ori", "rep"),
    ("dailydialog", "dialogues_text", "dialogues_emotion"),
    ("dailydialog", "dialogues", "dialogues_emotion"),
    *(
        ("aligned", *names.split("/"))
        for names in re.findall(
            r"\S+",
            "post/response posts/responses post/reply posts/replies post/cmnt post/comment "
            "src/tgt source/target question/answer questions/answers query/response 问题/回复 "
            "enc/dec from/to in/out input/output inputs/outputs ask/answer context/response "
            "prompt/response prompts/responses",
        )
    ),
]
_STRUCTURED = re.compile(r"\.(jsonl?|csv|tsv|xlsx?|xml|parquet)(\.gz)?$", re.IGNORECASE)
_NOT_CORPUS = re.compile(
    r"^(readme|licen[cs]e|vocab|dialogues_(act|topic)|corpus\.json$|dropped\.jsonl$|~\$)"
    r"|^(review\.xlsx|emotions\.txt|\w+_mapping\.json|sentiment_dict\.json)$"
    r"|\.(md|pdf|docx?|html|css|js|py|zip|png|jpe?g|gif|webp|tgs|mp[34]|mov|m4a|opus|ogg|vcf)$",
    re.IGNORECASE,
)
_STARTS_AS_JSON = re.compile(r'\s*(\[\s*[\[{"]|\{\s*")')
_STARTS_AS_XML = re.compile(r"\s*<(\?xml|\w+>\s*<weibo)")


def find_sources(paths: Sequence[Path], options: ReadOptions) -> tuple[list[Source], list[Path]]:
    """Returns the sources in `paths`, and the files in its folders that hold no corpus."""
    options = replace(options, format=_format_named(options.format))
    files = list(dict.fromkeys(file for path in paths for file in _files_in(path)))
    skipped = [file for file in files if file not in paths and _NOT_CORPUS.search(file.name)]
    files = [file for file in files if file not in skipped]
    sources = [] if options.columns else _partnered_sources(files, options.format)
    taken = {file for source in sources for file in (source.path, source.companion)}
    alone = [file for file in files if file not in taken]
    if len(alone) == 2 and set(alone) <= set(paths) and _are_aligned(alone, options):
        return [*sources, _two_file_source(options.format or "aligned", *alone)], skipped
    for file in alone:
        try:
            sources.append(file_source(file, options))
        except UnknownFormatError:
            if file in paths or _STRUCTURED.search(file.name):
                raise
            skipped.append(file)
    if any(source.format not in _LOOSE_FORMATS for source in sources):
        notes = [s.path for s in sources if s.format in _LOOSE_FORMATS and s.path not in paths]
        sources, skipped = [s for s in sources if s.path not in notes], skipped + notes
    if not sources:
        raise UserError(f"found no corpus in {', '.join(map(str, paths))}.")
    if len({source.holds_sentences for source in sources}) > 1:
        kinds = {source.holds_sentences: source.path for source in sources}
        raise UserError(
            f"{kinds[True]} holds single sentences and {kinds[False]} holds conversations. "
            "Prepare them separately."
        )
    return sources, skipped


def file_source(path: Path, options: ReadOptions) -> Source:
    """Recognises a file that stands alone."""
    if options.format in _TWO_FILE_READERS:
        raise UserError(f"{path} has no partner: the {options.format} format takes two files.")
    if is_parquet(path) or options.format == "parquet":
        return source_of_rows(path, partial(read_parquet, path), options)
    if options.format in _TEXT_READERS:
        return _text_source(path, options.format, options)
    if is_workbook(path):
        return table_source(path, options)
    start = read_start(path)
    if name := _text_format(path, start, options.format):
        return _text_source(path, name, options)
    named_json = ".json" in path.name.lower()
    looks_json = options.format not in _TABLE_FORMATS and (
        named_json or _STARTS_AS_JSON.match(start)
    )
    if options.format in _JSON_FORMATS or looks_json:
        app = options.format if options.format in CHAT_APPS else app_of_export(path, start)
        if app and not options.columns:
            return Source(path, app, partial(read_chat_export, path, start, app))
        return json_source(path, options)
    if not options.format and (
        "__eou__" in start[:4096] or path.suffix.lower() in (".ori", ".rep")
    ):
        partner = "dialogues_emotion" if "__eou__" in start else "matching .ori or .rep"
        raise UserError(f"{path} needs its {partner} file beside it.")
    if not start.strip():
        raise UnknownFormatError(f"{path} is empty.")
    if not options.columns:
        if is_goemotions_tsv(path):
            return goemotions_tsv_source(path)
        if options.format in (None, "tsv", "pairs") and plain_text.has_a_dialogue_per_line(path):
            return _text_source(path, "lines", options)
    return _table_or_paragraphs(path, options)


def _text_format(path: Path, start: str, wanted: str | None) -> str | None:
    """Returns the format of a file that is neither a table nor JSON, and shows it at its start."""
    if _STARTS_AS_XML.match(start):
        return "nlpcc"
    signs = {
        "whatsapp": not _STRUCTURED.search(path.name) and is_whatsapp(start),
        "qq": not _STRUCTURED.search(path.name) and plain_text.has_message_headings(start),
        "chatterbot": re.search(r"^conversations: *(?:\[|#|\r?$)", start, re.MULTILINE),
        "conv": plain_text.is_conv(start),
    }
    return next((name for name, sign in signs.items() if sign and wanted is None), None)


def _text_source(path: Path, name: str, options: ReadOptions) -> Source:
    if options.columns:
        raise UserError(f"{path} is in the {name} format, which has no columns to name.")
    return Source(path, name, partial(_TEXT_READERS[name], path), holds_sentences=name == "nlpcc")


def _table_or_paragraphs(path: Path, options: ReadOptions) -> Source:
    plain = not (options.format or options.columns or _STRUCTURED.search(path.name))
    if plain and plain_text.has_a_dialogue_per_paragraph(path):
        with suppress(UnknownFormatError):
            # A line that happens to read "text" or "消息" is no header.
            if len((table := table_source(path, options)).columns) > 1:
                return table
        return _text_source(path, "paragraphs", options)
    return table_source(path, options)


def _format_named(name: str | None) -> str | None:
    if name is None:
        return None
    key = _FORMAT_ALIASES.get(header_key(name), header_key(name))
    if key not in FORMATS:
        raise UserError(unknown_name("format", name, FORMATS))
    return key


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        require_file(path)
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    )


def _partnered_sources(files: list[Path], wanted: str | None) -> list[Source]:
    """Pairs files up by name. A partner that was not given is found beside its file."""
    found: dict[tuple[Path, Path], str] = {}
    for file in files:
        for name, first, second in _possible_partners(file):
            chosen = wanted == name or (wanted is None and not _STRUCTURED.search(file.name))
            if chosen and first.is_file() and second.is_file():
                found.setdefault((first, second), name)
                break
    return [_two_file_source(name, *partners) for partners, name in found.items()]


def _possible_partners(file: Path) -> Iterator[tuple[str, Path, Path]]:
    def renamed(old: str, new: str) -> Path:
        return file.with_name(re.sub(f"(?<![a-z]){old}(?![a-z])", new, file.name, count=1))

    for name, first, second in _PARTNER_NAMES:
        if (partner := renamed(second, first)) != file:
            yield name, partner, file
        elif (partner := renamed(first, second)) != file:
            yield name, file, partner


def _are_aligned(files: list[Path], options: ReadOptions) -> bool:
    """Whether two files are posts and replies: plain text that is nothing else."""
    if options.format:
        return options.format in _TWO_FILE_READERS
    if options.columns:
        return False
    formats = [_plain_format(file) for file in files]
    if formats == ["paragraphs"] * 2 and _blank_lines(files[0]) == _blank_lines(files[1]):
        raise UserError(
            f"{files[0]} and {files[1]} could be posts and replies, or each hold dialogues. "
            "Choose --format aligned or --format paragraphs."
        )
    return "unknown" in formats and None not in formats


def _blank_lines(path: Path) -> list[bool]:
    return [not line.strip() for line in read_lines(path)]


def _plain_format(path: Path) -> str | None:
    """Returns `paragraphs` or `unknown` for plain text, and `None` for any other file."""
    if _STRUCTURED.search(path.name):
        return None
    try:
        source = file_source(path, ReadOptions())
    except UnknownFormatError:
        return "unknown"
    return {"sentences": "unknown", "paragraphs": "paragraphs"}.get(source.format)


def _two_file_source(name: str, first: Path, second: Path) -> Source:
    return Source(first, name, partial(_TWO_FILE_READERS[name], first, second), companion=second)
