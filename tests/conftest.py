import os
import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=2000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# A shell's background jobs ignore Ctrl-C, so the tests that send it would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def methods_used(monkeypatch):
    """The method of each attempt at a long jump."""
    from hashlife.engine import forest
    from hashlife.engine.methods import Chooser

    monkeypatch.setattr(forest, "BRIEF_FUEL", 1024)  # or unwatched work would depend on the tests before
    forest.forest_for(2).worker.fuel = 0
    methods, plan = [], Chooser.plan

    def watched_plan(*arguments):
        method, step_log2 = plan(*arguments)
        methods.append(method)
        return method, step_log2

    monkeypatch.setattr(Chooser, "plan", watched_plan)
    return methods
