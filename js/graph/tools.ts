// What choosing a node or an edge means under each selection tool.
import type { Collection, NodeCollection, NodeSingular, SingularElementArgument } from "cytoscape";
import type { Pane } from "./pane";

export type Tool = "click" | "box" | "lasso" | "component" | "path";

/** The tool in hand, shared by the panes of one view. */
export interface Hand {
  tool: Tool;
  say(message: string): void;
}

const numbers = (elements: NodeCollection): number[] => elements.map((each) => each.data("index"));
const toggled = (list: number[], item: number) =>
  list.includes(item) ? list.filter((each) => each !== item) : [...list, item];

export class Chooser {
  private start: { node: NodeSingular; version?: number } | null = null;

  constructor(
    private readonly pane: Pane,
    readonly hand: Hand,
  ) {}

  clear(): void {
    this.start = null;
    this.hand.say("");
    this.pane.select([]);
  }

  take(nodes: number[], add: boolean): void {
    const held = add ? this.pane.lit : null;
    this.pane.select([...new Set([...(held?.nodes ?? []), ...nodes])], held?.edges);
  }

  choose(element: SingularElementArgument, add: boolean): void {
    const index: number = element.data("index");
    const { nodes = [], edges = [] } = (add && this.pane.lit) || {};
    const { tool } = this.hand;
    if (element.isEdge()) this.pane.select(nodes, toggled(edges, index));
    else if (tool === "component") this.take(this.component(element), add);
    else if (tool === "path") this.extendPath(element, add);
    else this.pane.select(toggled(nodes, index), edges);
  }

  /** Filtered-out nodes and edges join nothing. */
  private shown(node: NodeSingular): Collection {
    return node.cy().elements().not(".hidden");
  }

  private component(root: NodeSingular): number[] {
    return numbers(this.shown(root).bfs({ root }).path.nodes());
  }

  private extendPath(goal: NodeSingular, add: boolean): void {
    const { start } = this;
    const version = this.pane.drawing?.scene.version;
    if (!start || start.version !== version) {
      this.start = { node: goal, version };
      this.hand.say("Now choose the other end of the path.");
      this.take([goal.data("index")], add);
      return;
    }
    const { found, path } = this.shown(goal).aStar({ root: start.node, goal });
    this.start = null;
    this.hand.say(found ? "" : "No path joins those two nodes.");
    if (found) this.take(numbers(path.nodes()), true);
  }
}
