"""`crosstopic inspect`."""

from crosstopic.samples import bundled
from crosstopic_app.cli import main
from files import delimited, pdf


def test_it_reports_files_corpora_steps_and_vocabulary(tmp_path, capsys):
    (tmp_path / "scan.pdf").write_bytes(pdf())
    (tmp_path / "more.csv").write_text(delimited([["venue", "text"], ["\x1b[2J", "and the"], ["Axiom", ""]]))
    assert main(["inspect", *map(str, [bundled("sample_data") / "axiom.csv", *tmp_path.iterdir()])]) == 0
    report = " ".join(capsys.readouterr().out.split())
    for fact in [
        "121 documents in 2 corpora · 1 document left out",
        "axiom.csv Table, commas utf-8 120 120 conference abstract title year",
        "more.csv 2 no text",
        "probably a scan",
        "Axiom 2021–2024 120",
        "Records in the files 122",
        "only stop words",
        "terms, English",
        "one corpus",
    ]:
        assert fact in report
    assert "\x1b" not in report


def test_what_was_read_is_shown_even_if_it_cannot_be_prepared(tmp_path, capsys):
    (tmp_path / "few.csv").write_text("venue,abstract\n" + "A,it is so\nB,so it is\n" * 2, encoding="utf-8")
    assert main(["inspect", str(tmp_path / "few.csv")]) == 1
    printed = capsys.readouterr()
    assert "4 documents in 2 corpora" in printed.out
    assert "only stop words" in printed.err
