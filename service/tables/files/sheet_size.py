"""How large an xlsx sheet is once read, found without keeping any of its cells."""

from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from xml.parsers import expat


def shared_text_lengths(xml: bytes) -> Sequence[int]:
    """The length of each text that the workbook stores once, for any number of cells to show."""
    lengths = array("q", [0])

    def add(text: str) -> None:
        lengths[-1] += len(text)

    def leave(name: str) -> None:
        if name == "si" or name.endswith(":si"):
            lengths.append(0)

    parser = _parser(leave)
    parser.CharacterDataHandler = add
    parser.Parse(xml, True)
    return lengths


class SheetSize:
    """The last row and column that hold a value, and the length of the shared text in all cells.

    A row or a cell may state its place in `r`. Otherwise it follows the one before.
    """

    def __init__(self, xml: bytes, shared_lengths: Sequence[int]) -> None:
        self.rows = self.columns = self.text_length = 0
        self._row, self._cell_row, self._column = 1, 1, 0
        self._depth_in_cell, self._is_shared = 0, False
        self._shared_lengths = shared_lengths
        self._parser = _parser(self._leave)
        self._parser.StartElementHandler = self._enter
        self._parser.Parse(xml, True)

    def _enter(self, name: str, attributes: dict[str, str]) -> None:
        if self._depth_in_cell:
            self._depth_in_cell += 1
            if self._cell_row > self.rows:
                self.rows = self._cell_row
            if self._column > self.columns:
                self.columns = self._column
            if self._is_shared and (name == "v" or name.endswith(":v")):
                self._parser.CharacterDataHandler = self._add_shared
        elif name == "c" or name.endswith(":c"):
            self._depth_in_cell, self._is_shared = 1, attributes.get("t") == "s"
            if place := attributes.get("r"):
                letters = place.rstrip("0123456789")
                self._cell_row, self._column = int(place[len(letters) :]), _column_number(letters)
            else:
                self._cell_row, self._column = self._row, self._column + 1
        elif name == "row" or name.endswith(":row"):
            self._row = int(attributes.get("r", self._row))

    def _leave(self, name: str) -> None:
        if self._depth_in_cell:
            self._depth_in_cell -= 1
            if self._is_shared:
                self._parser.CharacterDataHandler = None
        elif name == "row" or name.endswith(":row"):
            self._row, self._column = self._row + 1, 0

    def _add_shared(self, index: str) -> None:
        self.text_length += self._shared_lengths[int(index)]


def _parser(leave: Callable[[str], None]) -> expat.XMLParserType:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.EndElementHandler, parser.StartDoctypeDeclHandler = leave, _refuse_doctype
    return parser


def _refuse_doctype(*_: object) -> None:
    raise ValueError("No workbook has a document type, whose entities could hide cells.")


@lru_cache(maxsize=4096)
def _column_number(letters: str) -> int:
    last = letters[::-1][:9].upper()
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(last))
