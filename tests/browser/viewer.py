"""One viewer on a page, seen and handled from outside."""

from playwright.sync_api import expect

_ELEMENTS = """surface => {
    const cy = surface._cyreg.cy;
    const facts = (each) => ({
        colour: each.style(each.isNode() ? "background-color" : "line-color"),
        size: each.width(),
        picked: each.hasClass("picked"),
        shown: each.visible(),
        pie: each.isNode() && each.numericStyle("pie-2-background-size") > 0,
        ...(each.isNode() ? each.renderedPosition() : each.renderedMidpoint()),
    });
    const ordered = (all) => all.sort((a, b) => a.data("index") - b.data("index")).map(facts);
    const dashed = cy.edges().filter((each) => each.style("line-style") === "dashed");
    const contacts = dashed.map((each) => each.connectedNodes().map((end) => end.data("index")));
    return { nodes: ordered(cy.nodes()), edges: ordered(cy.edges().not(dashed)), contacts };
}"""


class Viewer:
    def __init__(self, page, number=0, side="main"):
        self.page = page
        self.root = page.locator(".dm-viewer").nth(number)
        self.pane = self.root.locator(f".dm-pane[data-side={side}]")
        self.status = self.root.get_by_role("status")
        self.tooltip = self.root.locator(".dm-tooltip").first
        self.labels = self.root.locator(".dm-labels text")

    def painted(self):
        self.root.locator(".dm-stage").scroll_into_view_if_needed()
        self.pane.and_(self.page.locator("[data-painted]")).wait_for()
        return self

    def nodes(self):
        return self.pane.locator(".dm-surface").evaluate(_ELEMENTS)["nodes"]

    def edges(self):
        return self.pane.locator(".dm-surface").evaluate(_ELEMENTS)["edges"]

    def contacts(self):
        return self.pane.locator(".dm-surface").evaluate(_ELEMENTS)["contacts"]

    def places(self):
        return [(node["x"], node["y"]) for node in self.nodes()]

    def picked(self):
        return [number for number, node in enumerate(self.nodes()) if node["picked"]]

    def on_screen(self, x, y):
        self.pane.scroll_into_view_if_needed()
        box = self.pane.bounding_box()
        return box["x"] + x, box["y"] + y

    def click(self, element):
        self.page.mouse.click(*self.on_screen(element["x"], element["y"]))

    def hover(self, element):
        self.page.mouse.move(*self.on_screen(element["x"], element["y"]))

    def drag(self, *points):
        first, *rest = (self.on_screen(*point) for point in points)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point, steps=3)
        self.page.mouse.up()

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def slider(self, name):
        return self.root.get_by_role("slider", name=name, exact=True)

    def menu(self, name):
        return self.root.get_by_role("combobox", name=name, exact=True)

    def find(self, text):
        search = self.root.get_by_role("searchbox")
        search.fill(text)
        search.press("Enter")

    def download(self, name):
        with self.page.expect_download() as download:
            self.button(name).click()
        return download.value.path().read_bytes()

    def expect_nodes(self, count):
        expect(self.status).to_contain_text(f"{count:,} node{'' if count == 1 else 's'} ·")
        assert len(self.nodes()) == count

    def expect_selected(self, count):
        expect(self.button(f"{count:,} row{'' if count == 1 else 's'} selected")).to_be_visible()
