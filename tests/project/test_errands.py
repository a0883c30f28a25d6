"""On a shared server, no upload is read in the server's own process."""

import pytest

import toy
from crosstopic.errors import CrosstopicError
from crosstopic.project import tasks
from crosstopic.project.draft import Draft
from crosstopic.project.jobs.errands import Errands
from crosstopic.project.tasks import Task
from crosstopic.project.transfer import export_file
from crosstopic.readers import Source
from crosstopic.readers.columns import NoText


@pytest.mark.slow
def test_reading_and_exporting_run_apart_and_within_the_limits(monkeypatch):
    errands, draft = Errands(1), toy.draft()
    numbers = Draft.create(draft.store, "", [Source("numbers.csv", b"a,b\n1,2\n3,4\n")])
    with monkeypatch.context() as patch:
        patch.delattr(tasks, "read_sources")
        assert len(errands.run(Task("counts", draft)).lengths) == 180
        with pytest.raises(NoText, match="no column of text") as refusal:
            errands.run(Task("collection", numbers))
    assert refusal.value.columns == ("a", "b")
    fit = Task("fit", draft).run()
    assert errands.export(fit, "latex", True) == export_file(fit, "latex", True)

    draft.store.set_limits(job_mb=1)
    for _ in range(2):
        with pytest.raises(CrosstopicError, match="over 1 MB of memory"):
            errands.run(Task("counts", toy.draft(seed=1)))
