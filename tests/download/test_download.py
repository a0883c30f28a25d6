"""Downloads, against a server on this machine."""

import os
import socket

import pytest

import crosstopic as ct
from crosstopic.download import download, search, transfer
from crosstopic.download.coverage import coverage, coverage_warning
from crosstopic.download.venues import VENUES, Venue
from crosstopic.errors import Cancelled
from crosstopic.project.store import Store
from crosstopic.readers import read_sources
from crosstopic_app.cli import main
from files import TEXTS
from publisher import ICML_2023, PAPERS, publisher


@pytest.fixture(autouse=True)
def server(monkeypatch):
    monkeypatch.setattr(transfer, "PAUSES", (0, 0))
    monkeypatch.setattr(transfer, "BUSY_PAUSES", (0, 0))
    monkeypatch.setattr(search, "PAGE_SECONDS", 0)
    with publisher() as running:
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        yield running


def test_venues_become_corpora_with_progress_and_come_from_the_cache_next_time(server, tmp_path):
    seen = []
    first = download(["icml", "ACL"], [2023], tmp_path, lambda fraction, stage: seen.append(fraction))
    documents = read_sources(first.files).documents
    assert documents["text"].tolist() == TEXTS * 2
    assert documents["corpus"].tolist() == ["ICML"] * 4 + ["ACL"] * 4
    assert (seen, seen[-1]) == (sorted(seen), 1)
    assert download(["ICML", "ACL"], [2023], tmp_path) == first
    assert server.requests == [ICML_2023, "/2023.acl.xml"]


def test_a_damaged_cache_entry_is_fetched_again(tmp_path):
    first = download(["ICML"], [2023], tmp_path)
    (tmp_path / "downloads/icml-2023.csv").write_bytes(bytes(99))
    assert download(["ICML"], [2023], tmp_path) == first


def test_passing_faults_are_retried(server, tmp_path):
    server.faults += [503, "cut"]
    assert read_sources(download(["ICML"], [2023], tmp_path).files).documents["text"].tolist() == TEXTS
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("faults", "message"),
    [([503] * 3, "error 503"), ([404], "error 404"), (["cut"] * 3, "broke off"), (["portal"], "no abstracts")],
)
def test_lasting_faults_are_named_and_nothing_is_cached(server, tmp_path, faults, message):
    server.faults += faults
    with pytest.raises(ct.CrosstopicError, match=f"ICML 2023: .*{message}"):
        download(["ICML"], [2023], tmp_path)
    assert (len(server.requests), list(tmp_path.iterdir())) == (len(faults), [])


def test_a_silent_server_times_out_and_is_not_asked_for_its_other_files(server, tmp_path, monkeypatch):
    monkeypatch.setattr(transfer, "SILENCE_SECONDS", 0.1)
    server.faults += ["silence"] * 3
    with pytest.raises(ct.CrosstopicError, match=r"ICML 2023, COLT 2023: .*in time"):
        download(["ICML", "COLT"], [2023], tmp_path)
    assert set(server.requests) == {ICML_2023}


def test_offline_is_said_plainly_and_the_cache_still_serves(tmp_path, monkeypatch):
    download(["ICML"], [2023], tmp_path)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("CROSSTOPIC_PMLR_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        result = download(["COLT", "ICML"], [2023], tmp_path)
    assert [file.name for file in result.files] == ["icml-2023.csv"]
    assert "offline" in result.problems[0]


def test_an_endless_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(transfer, "MOST_BYTES", 100)
    with pytest.raises(ct.CrosstopicError, match="larger than"):
        download(["ICML"], [2023], tmp_path)


def test_it_can_be_cancelled(server, tmp_path):
    def cancel(fraction, stage):
        raise Cancelled

    with pytest.raises(Cancelled):
        download(["ICML"], [2023], tmp_path, cancel)
    assert not server.requests


def test_the_command_keeps_what_arrived_and_fails_for_the_rest(tmp_path, capsys):
    assert main(["download", "ICML", "--years", "2022-2023", "--out", str(tmp_path)]) == 1
    assert "ICML 2022" in capsys.readouterr().err
    assert ct.read(tmp_path).documents["text"].tolist() == TEXTS
    assert main(["download", "ACL", "--years", "1999,2023", "--out", str(tmp_path)]) == 0
    assert "No paper was found for ACL 1999" in capsys.readouterr().out


def test_the_command_replaces_no_file_of_the_users(tmp_path):
    (hers := tmp_path / "out" / "icml-2023.csv").parent.mkdir()
    hers.write_text("Her own notes")
    for _ in range(2):
        assert main(["download", "ICML", "--years", "2023", "--out", str(hers.parent)]) == 0
    assert hers.read_text() == "Her own notes"
    assert sorted(path.name for path in hers.parent.iterdir()) == ["icml-2023 (2).csv", "icml-2023.csv"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["?!", "--years", "2023"], "no venue's name"), (["ICML"], "--years"), (["UAI", "--years", "1000-2000"], "500")],
)
def test_mistakes_get_a_message_and_no_request(server, capsys, arguments, message):
    assert main(["download", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert not server.requests


def test_any_venue_is_paged_through_and_filled_in_with_its_coverage(server, tmp_path, monkeypatch):
    monkeypatch.setenv("SEMANTIC_SCHOLAR_API_KEY", "one")
    monkeypatch.setenv("OPENALEX_API_KEY", "two")
    result = download(["Tide Letters", "ICML"], [2023], tmp_path)
    assert read_sources(result.files[:1]).documents["text"].tolist() == [*TEXTS[:2], "Gulls follow ferries"]
    assert server.keys[:4] == ["one"] * 3 + ["two"]
    table = coverage(result.files)
    assert table.to_numpy().tolist() == [["Tide Letters", "2023", 5, 3], ["ICML", "2023", 4, 4]]
    assert "Tide Letters 2023 (60%)" in coverage_warning(table)
    assert not coverage_warning(table[1:])
    with pytest.raises(ct.CrosstopicError, match=r"No paper was found for CON/\.\. 2023"):
        download(["CON/.."], [2023], tmp_path)


def test_a_busy_service_is_waited_for_as_long_as_it_asks(server, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(transfer, "wait", lambda seconds, *_: waits.append(seconds))
    server.faults += [("7",), ("Wed, 21 Oct 2015 07:28:00 GMT",)]
    assert download(["Tide Letters"], [2023], tmp_path).files
    assert waits == [7, 0]


def test_a_download_resumes_after_a_refusal_by_either_service(server, tmp_path):
    server.faults += [None, ("86400",), None, None, ("86400",)]
    with pytest.raises(ct.CrosstopicError, match="goes on where it stopped"):
        download(["Tide Letters"], [2023], tmp_path)
    partly = download(["Tide Letters"], [2023], tmp_path)
    assert "not filled in" in partly.problems[0]
    whole = download(["Tide Letters"], [2023], tmp_path)
    assert [coverage(result.files)["abstracts"][0] for result in (partly, whole)] == [2, 3]
    assert (len(server.requests), os.listdir(tmp_path / "downloads")) == (6, ["tide-letters-2023.csv"])


def test_an_edition_newer_than_the_release_comes_from_the_publishers_list(server, tmp_path):
    entries = {999: "Proceedings of ICML 2040 Workshop", 202: "Proceedings of ICML 2040"}
    listing = "".join(f'- volume: {n}\n  url:  "/v{n}"\n  description: "{text}"\n' for n, text in entries.items())
    server.files["/proceedings.yaml"] = listing.encode()
    result = download(["ICML"], [2040, 2041], tmp_path)
    assert read_sources(result.files).documents["text"].tolist() == TEXTS
    assert "ICML 2041" in result.notes[0]


def test_the_oldest_downloads_go_past_the_limit(tmp_path):
    (tmp_path / "downloads").mkdir()
    for age, name in enumerate(["new.csv", "old.json"]):
        (tmp_path / "downloads" / name).write_bytes(bytes(600_000))
        os.utime(tmp_path / "downloads" / name, (99 - age, 99 - age))
    Store(tmp_path).set_limits(downloads_mb=1)
    Store(tmp_path).trim_downloads()
    assert os.listdir(tmp_path / "downloads") == ["new.csv"]


def test_a_paper_keeps_the_venue_and_year_that_the_service_gives(server, tmp_path):
    server.papers = [PAPERS[0] | {"venue": "Tide Letters", "year": 2023}, PAPERS[1] | {"venue": "Bees", "year": 2022}]
    result = download(["Tide Letters"], [2023], tmp_path)
    documents = read_sources(result.files).documents
    assert documents[["corpus", "year"]].to_numpy().tolist() == [["Tide Letters", 2023], ["Bees", 2022]]
    assert "Bees 2022 (1)" in result.notes[0]


def test_a_search_that_ends_early_is_said_to_and_is_asked_again(server, tmp_path):
    server.papers, server.withheld = PAPERS[:2], 1
    assert "only 2 of its 3 papers" in download(["Tide Letters"], [2023], tmp_path).problems[0]
    assert not list(tmp_path.rglob("*.csv"))
    server.papers, server.withheld = PAPERS[:3], 0
    again = download(["Tide Letters"], [2023], tmp_path)
    assert (again.problems, coverage(again.files)["papers"].item()) == ([], 3)


def test_long_dois_are_asked_for_in_requests_that_openalex_takes(server, tmp_path):
    server.papers = [{"paperId": str(n), "externalIds": {"DOI": f"10.1/{n}{'(a)' * 60}"}} for n in range(12)]
    result = download(["Tide Letters"], [2023], tmp_path)
    assert (result.problems, coverage(result.files)["abstracts"].item()) == ([], 12)


def test_openalex_is_waited_for_after_403_and_left_for_the_day_after_429(server, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENALEX_API_KEY", raising=False)
    server.faults += [None, None, None, 429]
    (problem,) = download(["Tide Letters"], [2023], tmp_path).problems
    assert ("tomorrow" in problem, "OPENALEX_API_KEY" in problem, len(server.requests)) == (True, True, 4)
    server.faults += [403, 403]
    assert not download(["Tide Letters"], [2023], tmp_path).problems


def test_older_editions_come_from_their_publishers_and_a_change_of_source_is_noted(server, tmp_path, monkeypatch):
    server.files["/v89/assets/bib/bibliography.bib"] = server.files[ICML_2023]
    server.files["/P19.xml"] = server.files["/2023.acl.xml"]
    assert read_sources(download(["AISTATS", "ACL"], [2019], tmp_path).files).documents["text"].tolist() == TEXTS * 2
    monkeypatch.setitem(VENUES, "Tide Letters", Venue("Tide Letters", "tides", "PMLR", {2024: "v202"}))
    assert "come from PMLR and Semantic Scholar" in download(["Tide Letters"], [2023, 2024], tmp_path).notes[0]
