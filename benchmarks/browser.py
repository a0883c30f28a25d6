"""What the user feels, timed in Chromium: the demo on a fresh install, an upload to its heatmap, and page changes."""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import Locator, sync_playwright

from harness import machine, print_table

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import driver
from crosstopic.samples import bundled
from driver import App, Server

PAGES = ["Overview", "Topic", "Correlations", "Documents", "Corpora"]


def seconds(action, *arguments) -> float:
    """Until the page is drawn. The driver then watches it stay still for a moment, which is not counted."""
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start - driver.CALM_SECONDS


def row(what: str, times: list[float], aim: float | None) -> dict:
    return {"What": what, "Median (s)": statistics.median(times), "Slowest (s)": max(times), "Aim (s)": aim}


def open_demo(app: App) -> None:
    app.page.locator(".st-key-sample-sotu button").click()
    app.wait_for_fit()


def wait_for_quiet(server: Server) -> None:
    """Until the kernels are compiled, and the map and word graphs of the last fit are made."""
    family = [process := psutil.Process(server.process.pid), *process.children()]
    while any(member.cpu_percent(interval=1) > 5 for member in family):
        pass


def appearance(app: App, selector: str) -> Locator:
    """Looks in every frame. Playwright's own wait looks ever more seldom, and can be half a second late."""
    app.page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
    return app.page.locator(selector)


def upload_to_heatmap(app: App, file: Path) -> None:
    """No pauses between the steps: each click comes as soon as its target is there."""
    app.page.locator("input[type=file]").first.set_input_files(file)
    appearance(app, ".st-key-fit button").click()
    appearance(app, "[data-testid=stSidebar] a[href*=correlations][href*='fit=']").click()
    appearance(app, ".st-key-correlation_overview .hm")
    app.settle()


def uploads(app: App, file: Path, folder: Path) -> list[float]:
    """Each copy differs by an empty line, so that nothing comes from the cache."""
    times = []
    for turn in range(3):
        (copy := folder / f"{turn}-{file.name}").write_bytes(file.read_bytes() + b"\n" * turn)
        app.click("New project")
        wait_for_quiet(app.server)
        times.append(seconds(upload_to_heatmap, app, copy))
    wait_for_quiet(app.server)
    return times


def first_overview(app: App, file: Path) -> list[dict]:
    """From the moment that the fit is stored."""
    app.click("New project")
    app.upload(file)
    app.fill("Number of topics", 50)
    project = app.draft().project
    app.button("Fit topics").click()
    driver.wait_until(lambda: project.record()["fits"], "the fit", driver.PATIENCE)
    start, rows = time.perf_counter(), []
    for what, selector, aim in (("topics", "table.topics", 2), ("findings", "article.card", None)):
        while not app.page.locator(selector).count():
            time.sleep(0.05)
        rows.append(row(f"{file.name}: from the fit to the Overview's {what}", [time.perf_counter() - start], aim))
    wait_for_quiet(app.server)
    return rows


def change_topic(app: App, topic: int) -> float:
    app.page.get_by_role("combobox", name="Topic").click()
    option = app.page.get_by_role("option").nth(topic)
    option.hover()

    def choose() -> None:
        option.click()
        app.page.wait_for_function("topic => location.search.includes('topic=' + topic)", arg=topic)
        app.settle()

    return seconds(choose)


def browse(app: App, name: str) -> list[dict]:
    first = [seconds(app.go, page) for page in PAGES]
    again = [seconds(app.go, page) for page in PAGES * 2]
    app.go("Topic")
    return [
        row(f"{name}: first visit to a page", first, 0.5),
        row(f"{name}: change of page", again, 0.5),
        row(f"{name}: change of topic", [change_topic(app, topic) for topic in range(1, 6)], 0.5),
    ]


def browse_while_fitting(app: App) -> dict:
    """In the same tab. With a second one open, Chromium draws the first seldom, whether or not a fit is running."""
    app.go("Corpora")
    app.fill("Number of topics", 200)
    app.page.get_by_text("Advanced", exact=True).first.click()
    app.choose("Estimator", "Variational")
    app.click("Fit topics")
    times = [seconds(app.go, page) for page in PAGES * 2]
    app.button("Cancel").click(timeout=10_000)  # fails if the fit had ended, which would void the figure
    return row("Change of page during a fit", times, 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="the file to upload (default: a synthetic sample)")
    parser.add_argument("--large", type=Path, help="a large file, to time page changes with at 50 topics")
    args = parser.parse_args()
    file = args.file or min(bundled("sample_data").glob("*.csv"))
    driver.PATIENCE = 900
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=driver.chromium_path())
        # An empty cache for numba makes this a fresh install.
        fresh = {"NUMBA_CACHE_DIR": f"{folder}/numba", "CROSSTOPIC_WORKERS": "2", "CROSSTOPIC_LOOK_AHEAD": "1"}
        with Server(f"{folder}/home", **fresh) as server, App(browser, server) as app:
            app.open()
            rows = [row("Click on the demo to its results, compiling included", [seconds(open_demo, app)], 20)]
            rows.append(row(f"Upload of {file.name} to the heatmap", uploads(app, file, Path(folder)), 3))
            rows += [*browse(app, file.name), browse_while_fitting(app)]
            if args.large:
                rows += [*first_overview(app, args.large), *browse(app, args.large.name)]
    print_table(rows)
    print(machine())


if __name__ == "__main__":
    main()
