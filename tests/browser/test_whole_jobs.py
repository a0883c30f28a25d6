"""From an upload to the heatmap, and from a named topic to a co-author's machine, on real abstracts."""

from playwright.sync_api import expect

from driver import App, Server


def as_shown(model, topic):
    return model.top_terms(topic).to_dict("list")


def test_upload_fit_read_top_terms_and_click_a_heatmap_cell(app, real_data, conference_model):
    requests = []
    app.page.on("request", lambda request: requests.append(request.url))
    app.open()
    app.upload(real_data / "conferences.csv")
    app.fit(10)

    app.go("Topic")
    app.choose("Topic", "3 · ")
    assert app.top_terms() == as_shown(conference_model, 3)

    app.go("Correlations")
    assert app.query["topic"] == "3"
    app.choose("Topic", "All topics")
    heatmap = app.page.locator(".st-key-heatmap")
    column, row = (
        heatmap.locator(f".{axis}tick", has_text=name).bounding_box() for axis, name in [("x", "ICML"), ("y", "NIPS")]
    )
    app.click_point(column["x"] + column["width"] / 2, row["y"] + row["height"] / 2)
    expect(app.page.get_by_text("Of the two, more in ICML")).to_be_visible()
    app.settle()
    assert f"{conference_model.correlation().loc['ICML', 'NIPS']:.2f}" in app.text()
    assert app.page.locator(".st-key-pair-terms button").count() >= 5
    assert not [url for url in requests if not url.startswith((app.server.url, "data:", "blob:"))]


def test_a_named_topic_survives_a_reload_and_reaches_a_coauthor(app, browser, real_data, tmp_path):
    app.open_fitted(real_data / "conferences.csv", "topic", topic=2)
    app.name_topic("My *own* theme")
    app.reload()
    assert app.page.get_by_role("combobox", name="Topic").input_value() == "2 · My *own* theme"
    tables = app.top_terms()

    term = tables["ICML"][0]
    app.page.locator("table.terms td button").nth(list(tables).index("ICML")).click()
    app.page.wait_for_url("**/documents?*")
    app.settle()
    assert (app.query["topic"], app.query["corpus"], app.query["term"]) == ("2", "ICML", term)
    documents = app.page.locator("article").all_inner_texts()
    assert documents
    assert all("ICML" in document and term[:-1] in document.lower() for document in documents)

    app.go("Export")
    (tmp_path / "sent.crosstopic").write_bytes(app.download("Project file"))
    (tmp_path / "cut.crosstopic").write_bytes((tmp_path / "sent.crosstopic").read_bytes()[:-500])
    with Server(tmp_path / "empty") as server, App(browser, server) as coauthor:
        coauthor.open("projects")
        coauthor.upload(tmp_path / "cut.crosstopic")
        assert "is damaged or is not a Crosstopic project file" in coauthor.text()
        assert server.store.projects() == []
        coauthor.upload(tmp_path / "sent.crosstopic")
        coauthor.wait_for_fit()
        coauthor.go("Topic")
        coauthor.choose("Topic", "2 · My *own* theme")
        assert coauthor.top_terms() == tables
        assert server.store.cache.size() == 0  # so nothing was computed again
