"""Many different rules in one process, each checked against the naive stepper.

python -m tests.stress.many_rules COUNT
"""

import random
import sys

import psutil

import hashlife as hl
from tests import naive


def try_rules(count):
    """Each rule is tried when it is new, and again once others have come and gone."""
    chance, soup, earlier = random.Random(1), hl.soup(8, 8, seed=1), []
    for number in range(count):
        births, survivals = ({n for n in range(least, 9) if chance.random() < 0.4} for least in (1, 0))
        states = chance.choice([2, 2, 3, 7])
        text = f"{''.join(map(str, survivals))}/{''.join(map(str, births))}" + f"/{states}" * (states > 2)
        transition = naive.totalistic(births, survivals, states=states)
        earlier.append((text, naive.advance_states(dict(soup.states()), transition, 4)))
        for text, expected in earlier[-1], chance.choice(earlier):
            assert dict(soup.with_rule(text).advance(4).states()) == expected, text
        yield number


if __name__ == "__main__":
    for number in try_rules(int(sys.argv[1])):
        if number % 250 == 249:
            print(f"{number + 1} rules, {psutil.Process().memory_info().rss / 1e6:.0f} MB", flush=True)
