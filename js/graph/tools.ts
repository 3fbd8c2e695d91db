// What choosing a node or an edge means under each selection tool.
import type { Collection, NodeCollection, NodeSingular, SingularElementArgument } from "cytoscape";
import type { Scene } from "../state";
import type { Pane } from "./pane";

export type Tool = "click" | "box" | "lasso" | "branch" | "component" | "path";

/** The tool in hand, shared by the panes of one view. */
export interface Hand {
  tool: Tool;
  /** The first end of a path, until the second is chosen or anything else happens. */
  start: { pane: Pane; version?: number; node: number } | null;
  say(message: string): void;
}

export const nodesOfBranch = ({ nodes: { branches } }: Scene, branch: number): number[] =>
  [...branches.keys()].filter((node) => branches[node] === branch);

const numbers = (elements: NodeCollection): number[] => elements.map((each) => each.data("index"));
const toggled = (list: number[], item: number) =>
  list.includes(item) ? list.filter((each) => each !== item) : [...list, item];

export class Chooser {
  constructor(
    private readonly pane: Pane,
    readonly hand: Hand,
  ) {
    // A selection made in any other way abandons a half-made path.
    pane.store.watch(["_selection"], () => {
      if (hand.start?.pane !== pane || pane.lit?.nodes.includes(hand.start.node)) return;
      hand.start = null;
      hand.say("");
    });
  }

  clear(): void {
    this.hand.start = null;
    this.hand.say("");
    this.pane.select([]);
  }

  choose(element: SingularElementArgument, add: boolean): void {
    const { pane, hand } = this;
    const { tool, start } = hand;
    const index: number = element.data("index");
    const scene = pane.drawing?.scene;
    if (!scene) return;
    hand.start = null;
    if (element.isEdge()) this.toggle("edges", index, add);
    else if (tool === "component") pane.select(this.component(element), [], add);
    else if (tool === "branch")
      pane.select(nodesOfBranch(scene, scene.nodes.branches[index]), [], add);
    else if (tool !== "path") this.toggle("nodes", index, add);
    else if (start?.pane === pane && start.version === scene.version)
      this.endPath(start.node, element);
    else {
      pane.select([index], [], add);
      hand.start = { pane, version: scene.version, node: index };
      hand.say("Now choose the other end of the path.");
    }
  }

  /** Adding a part that was picked before takes it out again. */
  private toggle(kind: "nodes" | "edges", index: number, add: boolean): void {
    const held = add && this.pane.lit?.exact ? this.pane.lit : null;
    const parts = { nodes: held?.nodes ?? [], edges: held?.edges ?? [] };
    parts[kind] = toggled(parts[kind], index);
    this.pane.select(parts.nodes, parts.edges, add && !held);
  }

  /** Filtered-out nodes and edges join nothing. */
  private shown(node: NodeSingular): Collection {
    return node.cy().elements().not(".hidden");
  }

  private component(root: NodeSingular): number[] {
    return numbers(this.shown(root).bfs({ root }).path.nodes());
  }

  private endPath(start: number, goal: NodeSingular): void {
    const root = goal.cy().getElementById(`n${start}`);
    const { found, path } = this.shown(goal).aStar({ root, goal });
    this.hand.say(found ? "" : "No path joins those two nodes.");
    if (found) this.pane.select(numbers(path.nodes()), [], true);
  }
}
