import { svg } from "../kit/dom";
import type { Point } from "../state";
import type { Pane } from "./pane";
import type { Chooser } from "./tools";

function contains(outline: Point[], { x, y }: { x: number; y: number }): boolean {
  let inside = false;
  outline.forEach(([x1, y1], corner) => {
    const [x2, y2] = outline[(corner + 1) % outline.length];
    if (y1 > y !== y2 > y && x < x1 + ((x2 - x1) * (y - y1)) / (y2 - y1)) inside = !inside;
  });
  return inside;
}

const boxOf = ([x1, y1]: Point, [x2, y2]: Point): Point[] => [
  [x1, y1],
  [x2, y1],
  [x2, y2],
  [x1, y2],
];

export const adds = (event: MouseEvent) => event.shiftKey || event.ctrlKey || event.metaKey;

/** Clicks, wheel zoom, and the box and lasso. */
export function followPointer(pane: Pane, chooser: Chooser): void {
  const { element } = pane;
  const shape = svg("polygon", { class: "dm-region" });
  const cover = svg("svg", { class: "dm-layer dm-region-layer", "aria-hidden": "true" }, shape);
  element.append(cover);
  const place = (event: MouseEvent) => pane.place(event);

  let trail: Point[] = [];
  const outline = () =>
    chooser.hand.tool === "lasso" ? trail : boxOf(trail[0], trail[trail.length - 1]);
  cover.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    cover.setPointerCapture(event.pointerId);
    trail = [place(event)];
  });
  cover.addEventListener("pointermove", (event) => {
    if (!trail.length) return;
    trail.push(place(event));
    shape.setAttribute("points", outline().join(" "));
  });
  cover.addEventListener("pointerup", (event) => {
    if (!trail.length) return;
    const corners = outline();
    const tapped = trail.length > 2 ? undefined : pane.nodeAt(place(event));
    const caught = tapped ? [tapped] : pane.discs().filter((disc) => contains(corners, disc));
    pane.select(
      caught.map(({ node }) => node),
      [],
      adds(event),
    );
  });
  cover.addEventListener("lostpointercapture", () => {
    trail = [];
    shape.removeAttribute("points");
  });

  const onWheel = (event: WheelEvent) => {
    // A bare wheel scrolls the notebook. A pinch arrives with ctrlKey set.
    event.stopPropagation();
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    pane.zoom(2 ** Math.max(-0.4, Math.min(0.4, -event.deltaY / 60)), place(event));
  };
  element.addEventListener("wheel", onWheel, { capture: true, passive: false });

  // Cytoscape remembers where its canvas is, but a notebook moves its cells without telling it.
  let known = "";
  const relocate = () => {
    const now = JSON.stringify(element.getBoundingClientRect());
    if (now !== known) pane.cy?.resize();
    known = now;
  };
  element.addEventListener("pointermove", relocate, true);
  element.addEventListener("pointerdown", relocate, true);

  pane.whenReady((cy) => {
    cy.on("tap", ({ target, originalEvent }) => {
      element.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
      if (target !== cy) chooser.choose(target, adds(originalEvent));
      else if (!adds(originalEvent)) chooser.clear();
    });
  });
}
