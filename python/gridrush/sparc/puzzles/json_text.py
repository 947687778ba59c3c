"""Records as JSON text, read and written one at a time."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from itertools import count, islice
from typing import Any, TextIO

# What one record may hold. The positions of its solutions do not count as values.
MAX_CHARACTERS = 2**28
MAX_VALUES = 2**20

_BLOCK = 2**16
_ITEMS_AT_ONCE = 1000
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_ADVICE = "a .json file holds one array of records, and a .jsonl file one record a line"
_encode = json.JSONEncoder(separators=(",", ":"), default=str).encode


def read_lines(file: TextIO) -> Iterator[tuple[str, Any]]:
    """The records of JSON Lines, each after its place."""
    blanks = 0
    for number, line in enumerate(iter(lambda: file.readline(MAX_CHARACTERS + 1), ""), start=1):
        _check_size(line, f"line {number}")
        line = line.removeprefix("\ufeff")  # Joined files keep each one's byte-order mark.
        blanks = blanks + 1 if not line or line.isspace() else 0
        if blanks > MAX_VALUES:
            raise ValueError(f"it has more than {MAX_VALUES:,} blank lines in a row")
        if blanks:
            continue
        try:
            record = _decoder(line).decode(line)
        except json.JSONDecodeError as error:
            raise ValueError(
                f"line {number} is not one JSON record: {error.msg} at column {error.pos + 1}"
            ) from None
        yield f"line {number}", record


def read_array(file: TextIO) -> Iterator[tuple[str, Any]]:
    """The records of one JSON array, each after its place."""
    text = _Window(file)
    text.take("[")
    if text.peek() == "]":
        text.take("]")
    else:
        for index in count():
            yield f"record {index}", text.value(f"record {index}")
            if text.take(",]") == "]":
                break
    if text.peek():
        raise text.fault("there is more after the array")


def pieces(record: Mapping[str, Any]) -> Iterator[str]:
    """A record's text. A field that is an iterator becomes a list, a few items at a time."""
    if not any(isinstance(value, Iterator) for value in record.values()):
        text = _encode(record)
        _check_size(text, "a record")
        yield text
        return
    for number, (name, value) in enumerate(record.items()):
        yield f"{',' if number else '{'}{_encode(name)}:"
        if isinstance(value, Iterator):
            yield "["
            for part, items in enumerate(in_parts(value)):
                yield f"{',' if part else ''}{_encode(items)[1:-1]}"
            yield "]"
        else:
            yield _encode(value)
    yield "}"


def in_parts(items: Iterator[Any]) -> Iterator[list[Any]]:
    return iter(lambda: list(islice(items, _ITEMS_AT_ONCE)), [])


class _Window:
    """The part of a file that has been read but not yet parsed."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text = ""
        self._at = 0
        self._lines_before = 0

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while not (match := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_on():
                return ""
        self._at = match.start()
        return match[0]

    def take(self, expected: str) -> str:
        found = self.peek()
        if not found or found not in expected:
            raise self.fault(f"expected {' or '.join(map(repr, expected))}")
        self._at += 1
        return found

    def value(self, place: str) -> Any:
        self.peek()
        while True:
            try:
                value, self._at = _decoder(self._text).raw_decode(self._text, self._at)
                return value
            except json.JSONDecodeError as error:
                # The longest token that the window's end can cut is an escaped surrogate pair.
                cut = error.pos > len(self._text) - 13 or error.msg.startswith("Unterminated")
                if cut:
                    _check_size(self._text[self._at :], place)
                if not cut or not self._read_on():
                    self._at = error.pos
                    raise self.fault(error.msg) from None

    def fault(self, cause: str) -> ValueError:
        line = self._lines_before + self._text.count("\n", 0, self._at) + 1
        return ValueError(f"line {line}: {cause}; {_ADVICE}")

    def _read_on(self) -> bool:
        kept = len(self._text) - self._at
        more = self._file.read(min(max(kept, _BLOCK), MAX_CHARACTERS + 1 - kept))
        if more:
            self._lines_before += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)


def _check_size(text: str, place: str) -> None:
    """Parsed values take up to thirty times the room of their text, so they are counted first."""
    if len(text) <= MAX_VALUES:
        return
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"{place} is longer than {MAX_CHARACTERS:,} characters")
    in_solutions = 2 * text.count('"x":') + 2 * text.count('"path":')
    if text.count(",") - in_solutions > MAX_VALUES:
        raise ValueError(f"{place} holds more than {MAX_VALUES:,} values besides its solutions")


def _decoder(text: str) -> json.JSONDecoder:
    """In a long text, equal positions share one dictionary."""
    if len(text) <= MAX_VALUES:
        return _PLAIN_DECODER
    known: dict[tuple[int, int], dict[str, Any]] = {}

    def shared(fields: dict[str, Any]) -> dict[str, Any]:
        x, y = fields.get("x"), fields.get("y")
        is_position = len(fields) == 2 and type(x) is int and type(y) is int
        return known.setdefault((fields["x"], fields["y"]), fields) if is_position else fields

    return json.JSONDecoder(object_hook=shared)


_PLAIN_DECODER = json.JSONDecoder()
