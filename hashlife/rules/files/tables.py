"""The @TABLE section of a rule file: variables, and transitions that use them."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from operator import itemgetter
from typing import NamedTuple

from hashlife.errors import quoted
from hashlife.rules.diagram import MAX_STATES, Diagram
from hashlife.rules.files.lines import Line, Section, number
from hashlife.rules.matching import Transition, first_match
from hashlife.rules.neighbourhoods import NE, NW, SE, SW, E, N, Offset, S, W, in_lookup_order

MAX_TRANSITIONS = 1_000_000
MAX_VARIABLE_STATES = 5_000_000

_SQUARE = ("rotate4", "rotate4reflect", "reflect_horizontal")
# Each neighbourhood's cells in the order of a transition, and its symmetries besides none and permute.
_NEIGHBOURHOODS = {
    "vonNeumann": ((N, E, S, W), _SQUARE),
    "Moore": ((N, NE, E, SE, S, SW, W, NW), (*_SQUARE, "rotate8", "rotate8reflect")),
    "hexagonal": ((N, E, SE, S, W, NW), ("rotate2", "rotate3", "rotate6", "rotate6reflect")),
    "oneDimensional": ((W, E), ("reflect",)),
}


def read_table(section: Section) -> Diagram:
    """The rule that a @TABLE describes."""
    (count, neighbourhood, symmetries), lines = section.settings("n_states", "neighborhood", "symmetries")
    states = count.integer("n_states", 2, MAX_STATES)
    ring, allowed = _NEIGHBOURHOODS[_choose(neighbourhood, "neighborhood", _NEIGHBOURHOODS)]
    symmetry = _choose(symmetries, "symmetries", ("none", "permute", *allowed))
    cells = in_lookup_order(ring)
    images = [itemgetter(*[turned.index(cell) for cell in cells[1:]]) for turned in _images(ring, symmetry)]
    transitions = (
        Transition(centre, image(neighbours), result)
        for centre, neighbours, result in _Reader(states, len(ring), len(images)).read(lines)
        for image in images
    )
    return first_match(states, cells, transitions, any_order=symmetry == "permute")


def _choose(setting: Line, what: str, choices: Iterable[str]) -> str:
    for choice in choices:
        if choice.lower() == setting.text.lower():
            return choice
    raise setting.error(f"{what} must be one of {', '.join(choices)}, not {quoted(setting.text)}")


def _images(ring: tuple[Offset, ...], symmetry: str) -> list[tuple[Offset, ...]]:
    """The ring of neighbours under each rotation and reflection that the symmetry names."""
    turns = int(symmetry[len("rotate")]) if symmetry.startswith("rotate") else 1
    rings = [ring]
    if "reflect" in symmetry:
        rings.append(ring[::-1] if symmetry == "reflect" else ring[:1] + ring[:0:-1])
    return [cells[n:] + cells[:n] for cells in rings for n in range(0, len(ring), len(ring) // turns)]


class _Term(NamedTuple):
    """The states that a number or a variable stands for, in the order written and as a bit set."""

    states: tuple[int, ...]
    bits: int


class _Reader:
    """Reads a table's lines in order, and counts what they expand to, each in its ``images`` orientations."""

    def __init__(self, states: int, neighbours: int, images: int) -> None:
        self.states, self.length, self.images = states, neighbours + 2, images
        self.variables: dict[str, _Term] = {}
        self.numbers = {str(state): _Term((state,), 1 << state) for state in range(states)}
        self.transition_count = self.variable_states = 0

    def read(self, lines: list[Line]) -> Iterator[Transition]:
        for line in lines:
            words = line.text.replace(",", " ").split()
            if words and words[0].lower() == "var":
                self._define(line)
            elif self._has_a_digit_for_each_state(line, words):
                yield from self._expand(line, list("".join(words)))
            else:
                yield from self._expand(line, words)

    def _has_a_digit_for_each_state(self, line: Line, words: list[str]) -> bool:
        """With few states and no variables, a transition may be run together, as in ``100002``."""
        is_short = len(words) < self.length and "," not in line.text
        return is_short and self.states <= 10 and number("".join(words)) is not None

    def _define(self, line: Line) -> None:
        match = re.fullmatch(r"...\s+([^\s=,{}]+)\s*+=\s*+\{?([^={}]*+)\}?,?", line.text)
        if not match or not (words := match[2].replace(",", " ").split()):
            raise line.error(f"a variable is written 'var a={{0,1}}', not {quoted(line.text)}")
        terms = [self._term(line, word) for word in dict.fromkeys(words)]
        self.variable_states += sum(len(term.states) for term in terms)
        if self.variable_states > MAX_VARIABLE_STATES:
            raise line.limit(f"the variables list more than the limit of {MAX_VARIABLE_STATES:,} states")
        states = tuple(dict.fromkeys(state for term in terms for state in term.states))
        self.variables[match[1]] = _Term(states, sum(1 << state for state in states))

    def _term(self, line: Line, word: str) -> _Term:
        if term := self.variables.get(word) or self.numbers.get(word) or self.numbers.get(str(number(word))):
            return term
        raise line.error(f"{quoted(word)} is neither a state from 0 to {self.states - 1} nor a variable")

    def _expand(self, line: Line, words: list[str]) -> Iterator[Transition]:
        """The line's transitions, one for each value of the variables that it uses more than once."""
        if len(words) != self.length:
            raise line.error(
                f"a transition has {self.length} entries in this neighbourhood, not {len(words)}"
            )
        terms = {word: self._term(line, word) for word in words}
        if len(terms[words[-1]].states) > 1 and words[-1] not in words[:-1]:
            raise line.error(f"the new state {quoted(words[-1])} is a variable that is not among the inputs")
        # Of two values that match, Golly takes the first, counting fastest in the first name by alphabet.
        bound = sorted((w for w in terms if len(terms[w].states) > 1 and words.count(w) > 1), reverse=True)
        self.transition_count += self.images * prod(len(terms[word].states) for word in bound)
        if self.transition_count > MAX_TRANSITIONS:
            raise line.limit(f"the table expands past the limit of {MAX_TRANSITIONS:,} transitions")
        sets = {word: term.bits for word, term in terms.items()}
        for values in product(*[terms[word].states for word in bound]):
            sets.update((word, 1 << value) for word, value in zip(bound, values, strict=True))
            centre, *neighbours, result = [sets[word] for word in words]
            yield Transition(centre, tuple(neighbours), result.bit_length() - 1)
