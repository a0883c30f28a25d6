"""How the files beside this one were made. It runs only with the code of commit 733e835, which wrote format 2.

They stand for what users have saved in that format. If a change stops them from opening, mend the change: do not make
them again. All text is synthetic.

store.zip                   five projects with their cache. backup.zip is its projects/ alone, as the manual advised
*.crosstopic                one repaired and regrouped fit, with its text and without
mtm.zip, lda.zip, apm.zip   saved models
settings.json               the settings of that fit
expected.json, .npz         what each fit held
"""

import io
import json
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

import crosstopic as ct
from crosstopic.readers import Source
from crosstopic.samples import SAMPLES
from crosstopic.store import Store
from crosstopic.workflow import (
    ModelOptions,
    Repair,
    Settings,
    Study,
    add_files,
    change_settings,
    edit_fit,
    export_project,
    import_project,
    listed_fits,
)

HERE = Path(__file__).parent


def first_rows(source):
    table = pd.read_csv(io.BytesIO(source.data), nrows=30)
    table["track"] = ["Main", "Industry"] * 15
    return Source(source.name, table.to_csv(index=False).encode())


def fitted(study, *steps):
    for step in ("fit", *steps):
        study.run(step)
    return Study.open(study.store, study.project, study.fit_id)


def repaired(study, repair, *steps):
    return fitted(study.with_repair(repair, study.load("fit")), *steps)


def work(store):
    sources = [first_rows(source) for source in SAMPLES["conferences"].sources()]
    draft = Study.create(store, "Thesis", sources[:3], Settings(model=ModelOptions(5)))
    small = {"graph.n_terms": 40, "sweep.n_topics": (2, 3), "sweep.folds": 2, "sweep.models": ("mtm", "lda")}
    change_settings(draft, small | {"graph.penalty": 0.05, "chance.n_seeds": 2, "time.phrase": "graphs"})
    first = fitted(Study.open(store, draft.project), "graphs", "map", "chance", "sweep")
    for topic in range(5):
        first.annotate(topic, name=f"Theme {'ABCDE'[topic]}")
    first.annotate(0, note="A note\non two lines")
    first.annotate(4, hidden=True)
    edit_fit(first.project, first.fit_id, name="For chapter 2")

    split = repaired(repaired(first, Repair("merge", (1, 3))), Repair("split", (0,)))
    split.annotate(4, name="The smaller half")
    seeded = repaired(split, Repair("seed", name="Secrecy", words=("privacy",)))
    removed = repaired(seeded, Repair("remove", words=(seeded.load("fit").top_terms(1, 1).iloc[0, 0],)))
    last = repaired(removed, Repair("regroup", columns=("track",)), "graphs", "map", "chance")
    last.annotate(2, note="Written after regrouping")

    add_files(first, sources[3:4])
    change_settings(
        Study.open(store, first.project), {"model": ModelOptions(3, "variational", n_background=1), "seed": 5}
    )
    fitted(Study.open(store, first.project)).annotate(1, name="Second theme")
    change_settings(Study.open(store, first.project), {"text.stop_words": ("graph",), "effects.covariates": ("track",)})
    Study.open(store, first.project).run("counts")
    first.project.include_text(False)

    for with_text, name in ((True, "with_text"), (False, "without_text")):
        (HERE / f"{name}.crosstopic").write_bytes(export_project(last, with_text))
    (HERE / "settings.json").write_text(last.settings.to_json())
    last.load("fit").save(HERE / "mtm.zip")
    last.load("graphs").save(HERE / "apm.zip")
    ct.LDA(3).fit(first.load("counts")).save(HERE / "lda.zip")

    sent = import_project(store, export_project(first, with_text=False), "sent.crosstopic")
    sent.project.rename("From a co-author")
    repaired(sent, Repair("drop", (2,)))

    unfitted = Study.create(store, "Only curves", sources[4:6], first.settings)
    unfitted.run("sweep")

    # A project of the first release, which this one has edited and refitted.
    old = json.loads((HERE.parent / "format_1" / "whole_store.json").read_text())[0]
    shutil.unpack_archive(HERE.parent / "format_1" / "whole_store.zip", store.root)
    earlier = Study.open(store, store.project(old["project"]), old["fit"])
    earlier.annotate(1, note="Written since")
    repaired(earlier, Repair("merge", (0, 2)))
    return last


def describe(store):
    fits, arrays = [], {}
    for project in store.projects():
        for listed in listed_fits(store, project):
            study = Study.open(store, project, listed.id)
            results = study.results()
            model = results.model
            fits.append(
                {
                    "project": project.id,
                    "project_name": study.name,
                    "fit": listed.id,
                    "name": listed.name,
                    "labels": results.labels,
                    "notes": {topic: asdict(note) for topic, note in study.topic_notes().items()},
                    "repairs": list(model.repairs_),
                    "corpora": model.corpora_,
                    "edges": None if results.graphs is None else len(results.graphs.edges_),
                    "stability": None if results.chance is None else results.chance.stability.tolist(),
                    "map": None if results.map is None else results.map["x"].head().tolist(),
                    "sweep": None if results.sweep is None else results.sweep["perplexity"].tolist(),
                }
            )
            arrays |= {f"{listed.id}.terms": model.shared_terms_, f"{listed.id}.documents": model.doc_topics_}
    return fits, arrays


def main():
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder))
        last = work(store)
        fits, arrays = describe(store)
        (HERE / "expected.json").write_text(json.dumps({"exported": last.fit_id, "fits": fits}, indent=1) + "\n")
        np.savez_compressed(HERE / "expected.npz", **arrays)
        shutil.make_archive(str(HERE / "store"), "zip", folder)
        shutil.make_archive(str(HERE / "backup"), "zip", folder, "projects")


if __name__ == "__main__":
    main()
