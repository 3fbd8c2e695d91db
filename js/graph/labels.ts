// The branches' names, set beside them wherever there is room at the present zoom.
import { bisector, group, index, least, max, sort } from "d3-array";
import type { Box } from "../kit/axis";
import { html, label, labelWidth, replace, svg } from "../kit/dom";
import { clipped } from "../kit/format";
import type { Label, Scene } from "../state";
import type { Key, Store } from "../store";
import type { Disc, Drawing, Pane } from "./pane";
import { adds } from "./pointer";
import { nodesOfBranch } from "./tools";

const LONGEST = 38;
const LINE = 13;
const THUMBNAIL = 24;
const WEIGHT = 600;
/** The share of the pane that labels may take. */
const MOST_INK = 0.09;
/** A text appears again only this many pixels from itself. */
const REPEAT_GAP = 320;
const MOST_ANCHORS = 8;
const MOST_TRIED = 120;
/** Square pixels of nodes and lines that a label may hide. */
const MOST_COVERED = 70;
const NEAR = 6;
const MAIN_LABELS = 12;

export const LABELLED: Key[] = ["_labels", "show_labels"];

interface Obstacle {
  branch: number;
  box: Box;
}

interface Placed {
  label: Label;
  box: Box;
  anchor: Disc;
}

function labelsOf(store: Store, { version }: Scene): Label[] {
  const told = store.get("_labels");
  return told?.version === version ? told.labels : [];
}

export const labelOfBranch = (store: Store, scene: Scene, branch: number | null): string =>
  labelsOf(store, scene).find((each) => each.branch === branch)?.text ?? "";

/** The area that two boxes share, once the first has grown by `margin`. */
function overlap(a: Box, b: Box, margin = 0): number {
  const across = Math.min(a.right + margin, b.right) - Math.max(a.left - margin, b.left);
  const down = Math.min(a.bottom + margin, b.bottom) - Math.max(a.top - margin, b.top);
  return Math.max(0, across) * Math.max(0, down);
}

const boxAt = (x: number, y: number, width: number, height: number): Box => ({
  left: x - width / 2,
  right: x + width / 2,
  top: y - height / 2,
  bottom: y + height / 2,
});

/** Labels on one line need a wide gap, or they read as one. */
const spaced = (box: Box): Box => ({ ...box, left: box.left - 10, right: box.right + 10 });

/** Above, below, right and left of a node, inside `room`. */
function boxesBeside({ x, y, radius }: Disc, width: number, height: number, room: Box): Box[] {
  const [across, down] = [radius + 7 + width / 2, radius + 4 + height / 2];
  // A label with a picture has that, and not its middle, over the node.
  const middle = height > LINE ? x + (width - THUMBNAIL) / 2 : x;
  const inside = Math.max(room.left + width / 2 + 4, Math.min(room.right - width / 2 - 4, middle));
  return [
    boxAt(inside, y - down, width, height),
    boxAt(inside, y + down, width, height),
    boxAt(x + across, y, width, height),
    boxAt(x - across, y, width, height),
  ].filter((box) => overlap(box, room) > 0.99 * width * height);
}

/** What a label should keep clear of: nodes, and the lines between those of one branch. */
function obstacles({ scene: { nodes, edges } }: Drawing, discs: Disc[]): Obstacle[] {
  const at = index(discs, ({ node }) => node);
  const lines = edges.source.flatMap((from, edge) => {
    const [a, b] = [at.get(from), at.get(edges.target[edge])];
    const branch = nodes.branches[from];
    if (!a || !b || branch !== nodes.branches[b.node]) return [];
    return [0.25, 0.5, 0.75].map((part) => ({
      branch,
      box: boxAt(a.x + part * (b.x - a.x), a.y + part * (b.y - a.y), 10, 3),
    }));
  });
  const circles = discs.map(({ node, x, y, radius }) => ({
    branch: nodes.branches[node],
    box: boxAt(x, y, 1.8 * radius, 1.8 * radius),
  }));
  return [...circles, ...lines];
}

/** The nodes nearest a label's own, and then its branch's two ends, where there is often room. */
function anchorsOf({ looks: { nodes } }: Drawing, { node: home }: Label, discs: Disc[]): Disc[] {
  const away = ({ node }: Disc) =>
    Math.hypot(nodes[node].x - nodes[home].x, nodes[node].y - nodes[home].y);
  const along = sort(discs, ({ x }) => x);
  return [
    ...new Set([...sort(discs, away).slice(0, MOST_ANCHORS), along[0], along[along.length - 1]]),
  ];
}

/** How much of the graph a box hides, and how much of other branches, which it might seem to name. */
function crowding(box: Box, branch: number, byHeight: Obstacle[], tallest: number) {
  const first = bisector((each: Obstacle) => each.box.top).left(byHeight, box.top - tallest - NEAR);
  let [covered, near] = [0, 0];
  for (let i = first; byHeight[i]?.box.top < box.bottom + NEAR; i++) {
    covered += overlap(box, byHeight[i].box);
    if (byHeight[i].branch !== branch) near += overlap(box, byHeight[i].box, NEAR);
  }
  return { covered, near };
}

/** In order of importance, each label takes its best free place, or waits for a closer zoom. */
function place(pane: Pane): Placed[] {
  const { drawing, store } = pane;
  const labels =
    drawing && store.get("show_labels") !== false ? labelsOf(store, drawing.scene) : [];
  if (!drawing || !labels.length) return [];
  const room = drawing.frame.box;
  const discs = pane.discs().filter(({ x, y }) => overlap(boxAt(x, y, 1, 1), room));
  const ofBranch = group(discs, ({ node }) => drawing.scene.nodes.branches[node]);
  const all = sort(obstacles(drawing, discs), ({ box }) => box.top);
  const tallest = max(all, ({ box }) => box.bottom - box.top) ?? 0;
  const placed: Placed[] = [];
  let ink = MOST_INK * overlap(room, room);
  for (const label of labels.filter(({ branch }) => ofBranch.has(branch)).slice(0, MOST_TRIED)) {
    const words = labelWidth(clipped(label.text, LONGEST), WEIGHT);
    const [width, height] = label.image
      ? [THUMBNAIL + (words && 4 + words), THUMBNAIL]
      : [words, LINE];
    if (width * height > ink) break;
    const twins = placed.filter((other) => label.text && other.label.text === label.text);
    // The main findings are worth hiding a node or two for.
    const isMain = placed.length < MAIN_LABELS && label.text && !twins.length;
    const allowed = (isMain ? 5 : 1) * MOST_COVERED;
    const anchors = anchorsOf(drawing, label, ofBranch.get(label.branch) ?? []);
    const options = anchors.flatMap((anchor, rank) => {
      const apart = ({ anchor: { x, y } }: Placed) => Math.hypot(anchor.x - x, anchor.y - y);
      if (twins.some((twin) => apart(twin) < REPEAT_GAP)) return [];
      return boxesBeside(anchor, width, height, room)
        .filter((box) => !placed.some((other) => overlap(spaced(box), other.box, 4)))
        .flatMap((box, side) => {
          const { covered, near } = crowding(box, label.branch, all, tallest);
          const cost = covered / 3 + near / 15 + rank + side;
          return covered > allowed ? [] : [{ label, box, anchor, cost }];
        });
    });
    const best = least(options, ({ cost }) => cost);
    if (!best) continue;
    placed.push(best);
    ink -= width * height;
  }
  return placed;
}

/** A short stroke from a node to its label. */
function tick({ box, anchor: { x, y, radius } }: Placed): SVGElement {
  const x2 = Math.max(box.left - 1, Math.min(box.right + 1, x));
  const y2 = Math.max(box.top, Math.min(box.bottom, y));
  const part = radius / Math.hypot(x2 - x, y2 - y);
  const [x1, y1] = [x + part * (x2 - x), y + part * (y2 - y)];
  return svg("line", { x1, y1, x2, y2, stroke: "currentColor", "stroke-width": 1.2 });
}

export function labelShapes(pane: Pane, paper = "var(--dm-paper)"): SVGElement[] {
  return place(pane).map((placed) => {
    const {
      label: { branch, text, image },
      box,
      anchor,
    } = placed;
    // The picture goes on the side nearer the node.
    const isMirrored = box.right < anchor.x;
    const shift = image ? ((isMirrored ? -1 : 1) * (THUMBNAIL + 4)) / 2 : 0;
    const [x, y] = [(box.left + box.right) / 2 + shift, (box.top + box.bottom) / 2 + 4];
    const words = label(x, y, clipped(text, LONGEST), "middle", 1);
    const halo = { stroke: paper, "stroke-width": 3, "stroke-linejoin": "round" };
    const style = { ...halo, "paint-order": "stroke", "font-weight": WEIGHT };
    for (const [name, value] of Object.entries(style)) words.setAttribute(name, String(value));
    const corner = { x: isMirrored ? box.right - THUMBNAIL : box.left, y: box.top };
    return svg(
      "g",
      { "data-branch": branch, opacity: pane.drawing?.looks.nodes[anchor.node].opacity },
      image && svg("image", { href: image, ...corner, width: THUMBNAIL, height: THUMBNAIL }),
      words,
      tick(placed),
    );
  });
}

/** A field that names a branch. Enter or leaving it confirms, and Escape does not. */
export function renameField(store: Store, scene: Scene, branch: number): HTMLInputElement {
  const [name, value] = ["Label this branch", labelOfBranch(store, scene, branch)];
  const input = html("input", { type: "text", "aria-label": name, placeholder: name, value });
  input.addEventListener("change", () => {
    const text = input.value.trim();
    if (text !== value) store.act({ do: "rename", version: scene.version, branch, text });
  });
  input.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") input.value = value;
    if (key === "Escape" || key === "Enter") input.blur();
  });
  return input;
}

/** Draw the labels over a pane. A click selects the branch, and a double click renames it. */
export function showLabels(pane: Pane): void {
  const { element, store } = pane;
  const layer = svg("svg", { class: "dm-layer dm-labels" });
  element.append(layer);
  const draw = () => replace(layer, labelShapes(pane));
  pane.onDraw(draw);
  store.watch(LABELLED, draw);
  // Labels are drawn anew after each selection, so a press is used, and not the release after it.
  layer.addEventListener("mousedown", (event) => {
    const shape = (event.target as Element).closest<SVGElement>("[data-branch]");
    const scene = pane.drawing?.scene;
    if (!shape || !scene || event.button) return;
    const branch = Number(shape.dataset.branch);
    event.preventDefault();
    element.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
    if (event.detail < 2) return pane.select(nodesOfBranch(scene, branch), [], adds(event));
    if (!store.send) return;
    const [input, [x, y]] = [renameField(store, scene, branch), pane.place(event)];
    input.className = "dm-rename";
    input.style.left = `${Math.max(0, Math.min(x - 90, element.clientWidth - 180))}px`;
    input.style.top = `${y - 13}px`;
    input.addEventListener("blur", () => input.remove());
    element.append(input);
    input.focus();
    input.select();
  });
}
