// The branches' names, set beside them wherever there is room at the present zoom.
import { group, least, sort, sum } from "d3-array";
import type { Box } from "../kit/axis";
import { html, label, labelWidth, replace, svg } from "../kit/dom";
import { clipped } from "../kit/format";
import { themeOf } from "../kit/theme";
import type { Label, Scene } from "../state";
import type { Store } from "../store";
import type { Disc, Pane } from "./pane";
import { adds } from "./pointer";
import { nodesOfBranch } from "./tools";

const LONGEST = 38;
const LINE = 13;
const THUMBNAIL = 26;
const WEIGHT = 600;
/** The share of the pane that labels may take. */
const MOST_INK = 0.09;
/** A text appears again only this many pixels from itself. */
const REPEAT_GAP = 320;
const MOST_ANCHORS = 8;
const MOST_TRIED = 150;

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

/** Above, below, right and left of a node, pushed inside `room`. */
function boxesBeside({ x, y, radius }: Disc, width: number, height: number, room: Box): Box[] {
  const [across, down] = [radius + 4 + width / 2, radius + 2 + height / 2];
  const inside = Math.max(room.left + width / 2 + 4, Math.min(room.right - width / 2 - 4, x));
  return [
    boxAt(inside, y - down, width, height),
    boxAt(inside, y + down, width, height),
    boxAt(x + across, y, width, height),
    boxAt(x - across, y, width, height),
  ].filter((box) => overlap(box, room) > 0.99 * width * height);
}

/** In order of importance, each label takes its best free place, or waits for a closer zoom. */
function place(pane: Pane): Placed[] {
  const { drawing, store } = pane;
  if (!drawing || store.get("show_labels") === false) return [];
  const { scene, frame } = drawing;
  const room = frame.box;
  const discs = pane
    .discs()
    .map((disc) => ({ ...disc, box: boxAt(disc.x, disc.y, 1.8 * disc.radius, 1.8 * disc.radius) }))
    .filter(({ box }) => overlap(box, room));
  const ofBranch = group(discs, ({ node }) => scene.nodes.branches[node]);
  const inView = labelsOf(store, scene).filter(({ branch }) => ofBranch.has(branch));
  const placed: Placed[] = [];
  let ink = MOST_INK * overlap(room, room);
  for (const label of inView.slice(0, MOST_TRIED)) {
    const words = labelWidth(clipped(label.text, LONGEST), WEIGHT);
    const [width, height] = label.image ? [THUMBNAIL + 4 + words, THUMBNAIL] : [words, LINE];
    if (width * height > ink) break;
    const home = drawing.looks.nodes[label.node];
    const anchors = sort(ofBranch.get(label.branch) ?? [], ({ node }) =>
      Math.hypot(drawing.looks.nodes[node].x - home.x, drawing.looks.nodes[node].y - home.y),
    ).slice(0, MOST_ANCHORS);
    const repeats = ({ x, y }: Disc) =>
      placed.some(
        ({ label: { text }, anchor }) =>
          text && text === label.text && Math.hypot(anchor.x - x, anchor.y - y) < REPEAT_GAP,
      );
    const options = anchors.flatMap((anchor, rank) => {
      if (repeats(anchor)) return [];
      return boxesBeside(anchor, width, height, room).flatMap((box, side) => {
        if (placed.some((other) => overlap(box, other.box, 5))) return [];
        const covered = sum(discs, (disc) => overlap(box, disc.box)) / (width * height);
        // A place close to another branch could be read as naming that one.
        const near = sum(discs, (disc) =>
          scene.nodes.branches[disc.node] === label.branch ? 0 : overlap(box, disc.box, 7),
        );
        const cost = 200 * covered + (40 * near) / (width * height) + rank + side;
        return covered < 0.08 ? [{ label, box, anchor, cost }] : [];
      });
    });
    const best = least(options, ({ cost }) => cost);
    if (!best) continue;
    placed.push(best);
    ink -= width * height;
  }
  return placed;
}

export function labelShapes(pane: Pane): SVGElement[] {
  const { paper } = themeOf(pane.element);
  return place(pane).map(({ label: { branch, text, image }, box, anchor }) => {
    const left = box.left + (image ? THUMBNAIL + 4 : 0);
    const [x, y] = [(left + box.right) / 2, (box.top + box.bottom) / 2 + 4];
    const words = label(x, y, clipped(text, LONGEST), "middle", 1);
    const halo = { stroke: paper, "stroke-width": 3, "stroke-linejoin": "round" };
    const style = { ...halo, "paint-order": "stroke", "font-weight": WEIGHT };
    for (const [name, value] of Object.entries(style)) words.setAttribute(name, String(value));
    const size = { width: THUMBNAIL, height: THUMBNAIL };
    return svg(
      "g",
      { "data-branch": branch, opacity: pane.drawing?.looks.nodes[anchor.node].opacity },
      image && svg("image", { href: image, x: box.left, y: box.top, ...size }),
      words,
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
  element.addEventListener("theme", draw);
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
