"""Slips and excesses that every public function must meet in the same way."""

import inspect
from itertools import count

import pytest

import hashlife as hl

GLIDER = hl.named("glider")
OTHER_ARGUMENTS = {"generations": [1], "path": "out.gif", "format": "rle"}
PATTERN_PARAMETERS = [
    (name, key)
    for name in hl.__all__
    if inspect.isfunction(function := getattr(hl, name))
    for key, parameter in inspect.signature(function).parameters.items()
    if parameter.annotation is hl.Pattern
]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("wrong", ["glider", None, [(0, 0)]])
@pytest.mark.parametrize(("name", "key"), PATTERN_PARAMETERS)
def test_what_is_no_pattern_is_refused_with_advice(name, key, wrong):
    parameters = inspect.signature(getattr(hl, name)).parameters
    arguments = {k: OTHER_ARGUMENTS.get(k, GLIDER) for k, p in parameters.items() if p.default is p.empty}
    if name == "save":
        arguments["path"] = "out.rle"
    with pytest.raises(TypeError, match=r"expected a Pattern, not \w+; make one with"):
        getattr(hl, name)(**arguments | {key: wrong})


@pytest.mark.parametrize("colors", ["red", ["white", "red"]])
def test_colours_come_by_state(colors):
    with pytest.raises(TypeError, match="map states"):
        hl.render(GLIDER, colors=colors)


def test_a_match_places_only_a_pattern():
    with pytest.raises(TypeError, match="expected a Pattern"):
        hl.Match(0, 0).place("glider")


@pytest.mark.parametrize(
    "call",
    [
        lambda far: hl.classify(GLIDER, far),
        lambda far: hl.settle(GLIDER, far),
        lambda far: hl.replication(GLIDER, far),
        lambda far: hl.search_soups([1], limit=far),
        lambda far: hl.envelope(GLIDER, far),
        lambda far: hl.populations(GLIDER, [1, far]),
        lambda far: hl.populations(GLIDER, range(10**30)),
        lambda far: hl.animate(GLIDER, [1, far], "out.gif"),
        lambda far: hl.animate(GLIDER, count(), "out.gif"),
        lambda far: hl.find(GLIDER, GLIDER, phases=[1, far]),
        lambda far: hl.find(GLIDER, GLIDER, phases=count()),
        lambda far: hl.advance_with_checkpoints(GLIDER, far, "out.mc"),
    ],
)
def test_too_many_generations_are_refused_before_any_is_run(call, monkeypatch):
    monkeypatch.setattr(hl.Pattern, "advance", lambda *_, **__: pytest.fail("it ran"))
    with pytest.raises(hl.LimitError):
        call(2**5000 + 1)
