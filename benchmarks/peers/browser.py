"""Times the annotation page in Chromium, by the page's own clock."""

import json
import shutil
import statistics
import time
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.peers.client import HOST
from benchmarks.peers.study import Stored, Study
from benchmarks.peers.table import Figure
from benchmarks.peers.tool import Tool
from tests.support.pages import CHROMIUM_FLAGS

VISITS = 5
TURNS = 9
RATING = 7
QUIET_SECONDS = 0.7  # Longer than the pages wait before they save a draft.
TIMEOUT_MS = 60_000

# Notes the last click, and the end of the first frame that has a new review and a submit button. One tool turns by
# loading a page, so times are absolute and the click is kept in the tab's storage.
_WATCH = """(([textSelector, submitSelector]) => {
  addEventListener("click", (event) => sessionStorage.clicked = performance.timeOrigin + event.timeStamp, true);
  let last, isAwaitingFrame;
  const look = () => {
    isAwaitingFrame = false;
    const [review, submit] = [textSelector, submitSelector].map((selector) => document.querySelector(selector));
    const text = review?.textContent.trim();
    if (!text || text === last || !review.checkVisibility() || !submit?.checkVisibility() || submit.disabled) return;
    last = text;
    const afterFrame = new MessageChannel();
    afterFrame.port1.onmessage = () => window.shown = {
      text, at: performance.timeOrigin + performance.now(), opened: performance.timeOrigin,
      clicked: Number(sessionStorage.clicked), words: review.innerText,
    };
    afterFrame.port2.postMessage(null);
  };
  new MutationObserver(() => isAwaitingFrame ||= requestAnimationFrame(look))
    .observe(document, {attributes: true, characterData: true, childList: true, subtree: true});
})"""
_SCRIPT_BYTES = r"""() => {
  const files = performance.getEntriesByType("resource")
    .filter((entry) => entry.initiatorType === "script" || /\.m?js$/.test(new URL(entry.name).pathname));
  const inline = [...document.scripts].filter((script) => /^$|module|javascript/.test(script.type));
  const sizes = [...new Map(files.map((entry) => [entry.name, entry.decodedBodySize])).values()];
  return [...sizes, ...inline.map((script) => new Blob([script.text]).size)].reduce((a, b) => a + b, 0);
}"""


def time_browser(tool: Tool, study: Study, name: str) -> tuple[dict[str, Figure], list[Stored]]:
    """The figures, and the readings that the tool must now hold."""
    tool.next_review(tool.clients[name])  # So that no page opens on a review that is already done.
    cookies = [{"name": key, "value": value, "url": tool.address} for key, value in tool.browser_cookies(name).items()]
    with confined_browser(tool.port) as browser:
        visits = []
        for _ in range(1 + VISITS):
            with _Tab(browser, tool, study, cookies) as tab:
                visits.append(tab.open())
        with _Tab(browser, tool, study, cookies) as tab:
            tab.open()
            tab.settle()
            script = tab.page.evaluate(_SCRIPT_BYTES)
            turns = [tab.turn() for _ in range(1 + TURNS)]
            tab.settle()
    figures = {
        "interactive": Figure(statistics.median(visits[1:])),
        "turn": Figure(statistics.median(turns[1:])),
        "script": Figure(script),
    }
    assert len(set(tab.seen)) == len(tab.seen), f"{tool.name} showed a review twice"
    return figures, [Stored(review, name, RATING, 0) for review in tab.seen[:-1]]


@contextmanager
def confined_browser(port: int):
    """Any address but this port on loopback fails. Playwright's routes would do that too, but they switch off the
    cache and delay every request."""
    only_this = f"--host-resolver-rules=MAP {HOST}:{port} {HOST}:{port}, MAP * ~NOTFOUND"
    with sync_playwright() as playwright:
        flags = [*CHROMIUM_FLAGS, "--no-proxy-server", only_this]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


def block(page: Page, patterns: tuple[str, ...]) -> None:
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.setBlockedURLs", {"urls": list(patterns)})


class _Tab:
    """A signed-in tab with an empty cache."""

    def __init__(self, browser: Browser, tool: Tool, study: Study, cookies: list[dict]):
        self.tool, self.study = tool, study
        # A service worker's requests would get round `block`.
        self.context = browser.new_context(service_workers="block", viewport={"width": 1400, "height": 900})
        self.context.set_default_timeout(TIMEOUT_MS)
        self.context.add_cookies(cookies)
        self.page = self.context.new_page()
        block(self.page, tool.blocked_in_browser)
        self.page.add_init_script(f"{_WATCH}({json.dumps([tool.text_selector, tool.submit_selector])})")
        self.shown = None
        self.seen = []
        self.pending = set()
        self.last_traffic = time.monotonic()
        self.page.on("request", lambda request: self._note(self.pending.add, request))
        for ending in ("requestfinished", "requestfailed"):
            self.page.on(ending, lambda request: self._note(self.pending.discard, request))
        self.page.on("framenavigated", lambda _: self.pending.clear())  # The old page's requests never report.

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()

    def open(self) -> float:
        self.settle()  # Chromium is busy for a moment after it opens a tab.
        self.page.goto(self.tool.address + self.tool.annotation_page, wait_until="commit")
        self._await_review()
        return (self.shown["at"] - self.shown["opened"]) / 1000

    def turn(self) -> float:
        self.tool.rate(self.page, RATING)
        self.settle()
        self.page.click(self.tool.submit_selector)
        self._await_review()
        return (self.shown["at"] - self.shown["clicked"]) / 1000

    def settle(self) -> None:
        """Waits as a reader would, so that one step's requests do not count against the next."""
        started = self.last_traffic = time.monotonic()
        while self.pending or time.monotonic() - self.last_traffic < QUIET_SECONDS:
            assert time.monotonic() - started < TIMEOUT_MS / 1000, f"Still waiting for {self.pending}"
            self.page.wait_for_timeout(50)

    def _await_review(self) -> None:
        is_new = "(last) => window.shown?.text !== last && window.shown"
        last = self.shown and self.shown["text"]
        self.shown = self.page.wait_for_function(is_new, arg=last, polling=100).json_value()
        words = " ".join(self.shown["words"].split())
        assert words in self.study.ids_by_text, f"{self.tool.name} showed no whole review: {words}"
        self.seen.append(self.study.ids_by_text[words])

    def _note(self, change, request) -> None:
        change(request)
        self.last_traffic = time.monotonic()
