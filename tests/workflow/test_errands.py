"""On a shared server, no upload is read in the server's own process."""

import pytest

import toy
from crosstopic.errors import CrosstopicError
from crosstopic.workflow import Errands, NoText, Source, Study, export_file, steps


def test_reading_and_exporting_run_apart_and_within_the_limits(monkeypatch):
    errands, study = Errands(1), toy.study()
    numbers = Study.create(study.store, "", [Source("numbers.csv", b"a,b\n1,2\n3,4\n")])
    with monkeypatch.context() as patch:
        patch.delattr(steps, "read_sources")
        assert len(errands.run(study, "counts").lengths) == 180
        with pytest.raises(NoText, match="no column of text") as refusal:
            errands.run(numbers, "collection")
    assert refusal.value.columns == ("a", "b")
    study.run("fit")
    assert errands.export(study, "latex", True) == export_file(study, "latex", True)

    study.store.set_limits(job_mb=1)
    for _ in range(2):
        with pytest.raises(CrosstopicError, match="over 1 MB of memory"):
            errands.run(toy.study(seed=1), "counts")
