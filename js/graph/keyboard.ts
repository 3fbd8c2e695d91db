import type { NodeSingular } from "cytoscape";
import { least } from "d3-array";
import type { Point } from "../state";
import type { Store } from "../store";
import type { Pane } from "./pane";
import type { Chooser } from "./tools";
import type { Tooltip } from "./tooltip";

const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const HELP =
  "Mapper graph. Arrow keys move between nodes, Enter selects, Shift+Enter adds, Escape clears, " +
  "Control+Z undoes, plus and minus zoom, and 0 shows everything.";

/** The nearest node in a direction, favouring those straight ahead. */
function nextNode(nodes: NodeSingular[], from: NodeSingular, [dx, dy]: Point) {
  const origin = from.position();
  const steps = nodes.map((node) => {
    const [x, y] = [node.position().x - origin.x, node.position().y - origin.y];
    return { node, ahead: x * dx + y * dy, aside: Math.abs(x * dy - y * dx) };
  });
  const candidates = steps.filter(({ ahead }) => ahead > 0);
  const within = candidates.filter(({ ahead, aside }) => aside < 2 * ahead);
  return least(within.length ? within : candidates, ({ ahead, aside }) => ahead + 2 * aside)?.node;
}

/** Ctrl+Z undoes the explorer's last step. It must never reach the notebook, where it edits code. */
export function keepUndo(store: Store, root: HTMLElement): void {
  // When the control that has the keyboard goes away, the browser hands it to the whole page.
  let isLastUsed = false;
  let untouched: string | undefined; // what the text box that has the keyboard held at first
  const options = { capture: true, signal: store.signal };
  const follow = ({ target }: Event) => {
    isLastUsed = root.contains(target as Node);
    untouched = (target as HTMLInputElement).value;
  };
  window.addEventListener("pointerdown", follow, options);
  window.addEventListener("focusin", follow, options);
  const undo = (event: KeyboardEvent) => {
    const key = event.key.toLowerCase();
    if (!(isLastUsed && (event.ctrlKey || event.metaKey) && ["z", "y"].includes(key))) return;
    event.stopImmediatePropagation();
    // The browser may undo typing, but with none to undo it would go on to the notebook's.
    const { type, value } = event.target as HTMLInputElement;
    if (["text", "search"].includes(type) && value && value !== untouched) return;
    event.preventDefault();
    if (key === "z" && !event.shiftKey) store.pick({ undo: true });
  };
  window.addEventListener("keydown", undo, options);
}

export function followKeyboard(pane: Pane, chooser: Chooser, tooltip: Tooltip): void {
  const { element } = pane;
  element.tabIndex = 0;
  element.setAttribute("role", "application");
  element.setAttribute("aria-label", HELP);
  let cursor: NodeSingular | undefined;

  const move = (direction: Point) => {
    const { cy } = pane;
    if (!cy) return;
    const nodes = cy.nodes(":visible").toArray();
    cursor?.removeClass("cursor");
    cursor = cursor?.inside()
      ? (nextNode(nodes, cursor, direction) ?? cursor)
      : least(nodes, (node) => node.position().x);
    if (!cursor) return;
    const { x, y } = cursor.renderedPosition();
    if (x < 0 || y < 0 || x > cy.width() || y > cy.height()) cy.center(cursor);
    cursor.addClass("cursor");
    tooltip.showNode(cursor.data("index"));
  };

  element.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.target !== element || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in DIRECTIONS) move(DIRECTIONS[key]);
    else if ((key === "Enter" || key === " ") && cursor?.inside()) {
      chooser.choose(cursor, event.shiftKey);
    } else if (key === "Escape") chooser.clear();
    else if (key === "+" || key === "=") pane.zoom(1.4);
    else if (key === "-") pane.zoom(1 / 1.4);
    else if (key === "0") pane.fit();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  element.addEventListener("blur", () => {
    cursor?.removeClass("cursor");
    tooltip.hide();
  });
}
