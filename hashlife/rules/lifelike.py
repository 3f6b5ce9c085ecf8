"""Two-state rulestrings: B/S with its hexagonal, von Neumann and isotropic forms, MAP and W."""

import binascii
import re
from functools import cache
from typing import NamedTuple

from hashlife.errors import RuleError
from hashlife.geometry import Symmetry
from hashlife.rules.definition import UnsupportedError
from hashlife.rules.diagram import MAX_STATES
from hashlife.rules.neighbourhoods import HEXAGONAL, MOORE, NE, NW, SE, SW, VON_NEUMANN, C, E, N, Offset, S, W
from hashlife.rules.table import ALIVE, ALWAYS, ENTRIES, WEIGHT, Table, by_count, indices

_NEIGHBOURHOODS = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}
_MAP_LENGTHS = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}
# Golly reads a hexagonal MAP with its top and bottom rows exchanged, except in Generations rules.
_TWO_STATE_HEXAGONAL = (S, SE, W, C, E, NW, N)

# Alan Hensel's letters, with one arrangement of live neighbours for each.
# The letters for 5, 6 and 7 neighbours are the complements of those for 3, 2 and 1.
_SHAPES: dict[int, dict[str, tuple[Offset, ...]]] = {
    1: {"c": (NE,), "e": (N,)},
    2: {"a": (N, NE), "c": (NE, SE), "e": (N, E), "i": (N, S), "k": (N, SE), "n": (NE, SW)},
    3: {
        "a": (N, NE, E),
        "c": (NE, SE, SW),
        "e": (N, E, S),
        "i": (NE, E, SE),
        "j": (N, E, SE),
        "k": (N, E, SW),
        "n": (N, NE, SE),
        "q": (N, NE, SW),
        "r": (N, NE, S),
        "y": (N, SE, SW),
    },
    4: {
        "a": (N, NE, E, SE),
        "c": (NE, SE, SW, NW),
        "e": (N, E, S, W),
        "i": (N, NE, SE, S),
        "j": (N, E, S, SW),
        "k": (N, E, SE, SW),
        "n": (NE, E, SE, SW),
        "q": (N, NE, E, SW),
        "r": (N, NE, E, S),
        "t": (N, SE, S, SW),
        "w": (NE, E, S, SW),
        "y": (N, NE, SE, SW),
        "z": (N, NE, S, SW),
    },
}


class Spelling(NamedTuple):
    """What a rulestring says. More than two states make it a Generations rule."""

    table: Table
    states: int
    name: str


def parse(text: str) -> Spelling | None:
    """Read a rulestring that has no blanks and no grid, or return None if it does not look like one."""
    if text[:3].upper() == "MAP":
        return _parse_map(text[3:])
    if match := re.fullmatch("[Ww]([0-9]+)", text):
        return _parse_wolfram(match[1])
    return _parse_counts(text.lower().replace("_", "/"))


def _parse_wolfram(digits: str) -> Spelling:
    if (number := int(digits)) > 254 or number % 2:
        raise RuleError("a W rule takes an even number from 0 to 254; hashlife.elementary runs all 256")
    # Time runs down the plane: live cells stay, and the three cells above decide a birth.
    births = sum(1 << index for index in range(ENTRIES) if number >> index // WEIGHT[NE] & 1)
    return Spelling(Table(births | ALIVE[C]), 2, f"W{number}")


def _parse_map(text: str) -> Spelling:
    for length, cells in _MAP_LENGTHS.items():
        if match := re.fullmatch(f"([A-Za-z0-9+/]{{{length}}})(?:==)?(?:/([0-9]+))?", text):
            if cells == HEXAGONAL and not match[2]:
                cells = _TWO_STATE_HEXAGONAL
            return _decode_map(match[1], cells, match[2])
    raise RuleError("MAP takes 86, 22 or 6 characters of base64")


def _decode_map(code: str, cells: tuple[Offset, ...], count: str | None) -> Spelling:
    data, states = binascii.a2b_base64(code + "=="), _states(count)
    entries = f"{int.from_bytes(data):0{8 * len(data)}b}"
    bits = sum(1 << index for index, entry in zip(indices(cells), entries, strict=True) if entry == "1")
    for unread in set(MOORE) - set(cells):
        bits |= bits << WEIGHT[unread]
    for suffix in ("v", "h", ""):
        if name := _name_by_counts(bits, suffix, states):
            return Spelling(Table(bits), states, name)
    code = binascii.b2a_base64(data).decode().rstrip("=\n")
    return Spelling(Table(bits), states, f"MAP{code}/{states}" if count else f"MAP{code}")


def _parse_counts(text: str) -> Spelling | None:
    if text.startswith("g"):  # Catagolue writes the number of states first
        text = re.sub("^g([0-9]+)(b.*)", r"\2/\1", text)
    if not re.match("[bs/0-9]", text):
        return None
    half = "(?:[0-9][-0-9ac-gi-rt-uw-z]*+)?"  # any letter but b, s, h and v, so that a wrong one is named
    ending = "(?P<early>[hv]?)(?:/[cg]?(?P<states>[0-9]+))?(?P<late>[hv]?)"
    for form in (
        f"b(?P<b>{half})/?s(?P<s>{half})",  # b3/s23
        f"s(?P<s>{half})/?b(?P<b>{half})",  # s23/b3
        f"s?(?P<s>{half})/b?(?P<b>{half})",  # 23/3
        f"b(?P<b>{half})(?:/(?P<s>{half}))?",  # b3/23 and b2
        f"s(?P<s>{half})(?P<b>)",  # s23
        f"(?P<b>{half})/s(?P<s>{half})",  # 3/s23
    ):
        if match := re.fullmatch(form + ending, text):
            break
    else:
        return None
    suffix, states = match["early"] + match["late"], _states(match["states"])
    if suffix not in _NEIGHBOURHOODS:
        raise RuleError("a rule has only one neighbourhood, H or V")
    bits = _read_half(match["b"], suffix) & ~ALIVE[C] | _read_half(match["s"] or "", suffix) & ALIVE[C]
    return Spelling(Table(bits), states, _name_by_counts(bits, suffix, states) or text)


def _states(digits: str | None) -> int:
    if digits is None:
        return 2
    if not 2 <= int(digits) <= MAX_STATES:
        raise RuleError(f"a Generations rule has from 2 to {MAX_STATES} states")
    return int(digits)


def _read_half(half: str, suffix: str) -> int:
    """The truth table of "the neighbours are in one of these arrangements"."""
    counts = _counts(suffix)
    terms: dict[int, tuple[str, int]] = {}  # by count, its sign and the arrangements that its letters list
    for digit, minus, letters in re.findall("([0-9])(-?)([^0-9]*)", half):
        if (count := int(digit)) >= len(counts):
            raise RuleError(f"a cell has only {len(counts) - 1} neighbours, not {count}")
        if (minus or letters) and suffix:
            raise UnsupportedError("isotropic letters are not supported with the suffix H or V")
        sign, listed = terms.get(count, (minus, 0))
        if sign != minus:
            raise RuleError(f"{count} is given both with and without a minus sign")
        for letter in letters:
            if letter not in _letters(count):
                raise RuleError(f"{letter!r} is not one of the isotropic letters that can follow {count}")
            listed |= _letters(count)[letter]
        terms[count] = sign, listed if letters or minus else counts[count]
    return sum(counts[count] & ~listed if sign else listed for count, (sign, listed) in terms.items())


def _name_by_counts(bits: int, suffix: str, states: int) -> str | None:
    """The canonical B/S name in this neighbourhood, if the rule has one."""
    births, survivals = _write_half(bits, ALWAYS ^ ALIVE[C], suffix), _write_half(bits, ALIVE[C], suffix)
    if births is None or survivals is None:
        return None
    return (f"B{births}/S{survivals}" if states == 2 else f"{survivals}/{births}/{states}") + suffix.upper()


def _write_half(bits: int, centre: int, suffix: str) -> str | None:
    """The digits and letters for the neighbourhoods in the truth table ``centre``, if any will do."""
    half = ""
    for count, arrangements in enumerate(_counts(suffix)):
        chosen = bits & centre & arrangements
        if chosen == centre & arrangements:
            half += str(count)
        elif chosen:
            shapes = {} if suffix else _letters(count)
            present = "".join(letter for letter, shape in shapes.items() if chosen & shape)
            if chosen != centre & sum(shapes[letter] for letter in present):
                return None
            absent = "".join(letter for letter in shapes if letter not in present)
            half += str(count) + min(present, "-" + absent, key=len)
    return half


@cache
def _counts(suffix: str) -> list[int]:
    """The truth table of each number of live neighbours."""
    return by_count(cell for cell in _NEIGHBOURHOODS[suffix] if cell != C)


@cache
def _letters(count: int) -> dict[str, int]:
    """The truth table of each letter that can follow ``count``."""
    complement = ENTRIES - 1 if count > 4 else 0
    letters = {}
    for letter, shape in _SHAPES.get(min(count, 8 - count), {}).items():
        images = {sum(WEIGHT[symmetry.apply(*cell)] for cell in shape) for symmetry in Symmetry}
        letters[letter] = sum(
            1 << (image ^ centre ^ complement) for image in images for centre in (0, WEIGHT[C])
        )
    return letters
