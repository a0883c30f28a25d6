"""Downloads, against a server on this machine."""

import socket

import pytest

import crosstopic as ct
from crosstopic.download import download, transfer
from crosstopic.errors import Cancelled
from crosstopic.readers import read_sources
from crosstopic_app.cli import main
from files import TEXTS
from publisher import ICML_2023, publisher


@pytest.fixture(autouse=True)
def server(monkeypatch):
    monkeypatch.setattr(transfer, "PAUSES", (0, 0))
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
    assert "listed only for 2020" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["TIDE", "--years", "2023"], "Choose from ICML"), (["ICML"], "--years"), (["UAI", "--years", "1999"], "2020")],
)
def test_mistakes_get_a_message_and_no_request(server, capsys, arguments, message):
    assert main(["download", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert not server.requests
