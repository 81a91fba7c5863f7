from playwright.sync_api import expect


def test_a_call_can_be_tried_with_nothing_from_elsewhere(make_study, sign_in, live_server):
    page = sign_in(make_study(["Lovely view."]).person("ann"))
    asked, errors = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto("/api/")
    page.get_by_text("/api/v1/projects/{slug}/next/").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_placeholder("slug").fill("study")
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Lovely view.")
    assert [url for url in asked if not url.startswith((live_server.url, "data:", "blob:"))] == []
    assert errors == []
