"""Driving Chromium as a person would."""

from playwright.sync_api import expect

CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]

# Where some words are on the screen. It reads the page's text, and knows nothing of our offsets.
_FIND = """([words, nth]) => {
  for (const sentence of document.querySelectorAll("#text .review-text")) {
    const node = sentence.firstChild;
    for (let at = node.data.indexOf(words); at >= 0; at = node.data.indexOf(words, at + 1)) {
      if (nth--) continue;
      const range = new Range();
      range.setStart(node, at);
      range.setEnd(node, at + words.length);
      const desk = document.getElementById("desk").getBoundingClientRect();
      const box = range.getBoundingClientRect();
      if (box.top < desk.top + 50 || box.bottom > desk.bottom) sentence.scrollIntoView({block: "center"});
      return [...range.getClientRects()].map((line) => line.toJSON());
    }
  }
}"""


class Desk:
    """The annotation page. `actions` counts each click, drag and key."""

    def __init__(self, page):
        self.page = page
        self.actions = 0
        self.review = page.get_by_role("article", name="Review")
        self.cards = page.get_by_role("list", name="Opinions").get_by_role("listitem")
        self.status = page.locator("#save-status")
        self.hint = page.locator("#hint")
        expect(self.review).to_be_visible()

    def lines(self, words, nth=0):
        expect(self.review).to_contain_text(words)
        return self.page.evaluate(_FIND, [words, nth])

    def middle(self, words, nth=0):
        line = self.lines(words, nth)[0]
        return line["x"] + line["width"] / 2, line["y"] + line["height"] / 2

    def click(self, words, nth=0, holding=None):
        self._hold(holding, lambda: self.page.mouse.click(*self.middle(words, nth)))

    def drag(self, words, nth=0, backwards=False, holding=None):
        lines = self.lines(words, nth)
        ends = [(lines[0]["left"] + 1, lines[0]["y"] + 12), (lines[-1]["right"] - 1, lines[-1]["y"] + 12)]
        start, end = reversed(ends) if backwards else ends

        def move():
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end, steps=3)
            self.page.mouse.up()

        self._hold(holding, move)

    def press(self, *keys):
        for key in keys:
            self.actions += 1
            self.page.keyboard.press(key)

    def opinion(self, target, category_key, polarity_key, term):
        (self.drag if " " in target else self.click)(target)
        self.press(category_key, polarity_key)
        (self.drag if " " in term else self.click)(term)

    def saved(self):
        expect(self.status).to_have_text("All saved")

    def _hold(self, key, act):
        self.actions += 1
        if key:
            self.page.keyboard.down(key)
        act()
        if key:
            self.page.keyboard.up(key)
