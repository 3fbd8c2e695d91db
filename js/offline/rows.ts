// The embedded rows, as the Selection panel, a node's tooltip and the CSV show them.
import { range } from "d3-array";
import type { Preview, Shares } from "../state";
import { type Column, type Rows, unpack } from "./bundle";

const MOST_CATEGORIES = 40;

/** Not "row", which is what an index without a name is called. */
export const POSITION = "row position";

const numbered = new WeakMap<Rows, Column[]>();

/** The index, or else the positions. */
export function indexOf(rows: Rows): Column[] {
  if (rows.index.length) return rows.index;
  const make = (): Column[] => {
    const positions = rows.positions ? unpack(rows.positions) : range(rows.count);
    return [{ name: POSITION, kind: "integer", cells: Array.from(positions, String) }];
  };
  const index = numbered.get(rows) ?? make();
  numbered.set(rows, index);
  return index;
}

/** Up to `count` of the rows in `mask`: examples if there are any, and else the first. */
export function preview(rows: Rows, mask: Uint8Array, count: number): Preview {
  const [{ examples, columns }, index] = [rows, indexOf(rows)];
  const places = [...examples.rows.keys()].filter((at) => mask[examples.rows[at]]).slice(0, count);
  const shown = places.map((at) => examples.rows[at]);
  for (let row = 0; !places.length && row < mask.length && shown.length < count; row++) {
    if (mask[row]) shown.push(row);
  }
  const ofExamples = (all: string[] | null) =>
    all && places.length ? places.map((at) => all[at]) : undefined;
  return {
    title: places.length ? "Typical rows" : "First rows",
    columns: columns.map(({ name }) => name),
    ids: shown.map((row) => index.map(({ cells }) => cells[row]).join(", ")),
    idName: index.map(({ name }) => name).join(", "),
    cells: shown.map((row) => columns.map(({ cells }) => cells[row] ?? "")),
    texts: ofExamples(examples.texts),
    images: ofExamples(examples.images),
  };
}

/** Largest first, without the empty ones. */
export function ranked(column: string, shares: [label: string, share: number][]): Shares {
  const present = shares.filter(([, share]) => share > 0).sort((a, b) => b[1] - a[1]);
  return { column, labels: present.map(([label]) => label), shares: present.map(([, x]) => x) };
}

/** The shares of each embedded category among some rows. */
export function categories({ columns }: Rows, selected: number[]): Shares[] {
  return columns
    .filter(({ kind, isId }) => kind === "category" && !isId)
    .filter(({ cells }) => new Set(cells).size <= Math.min(MOST_CATEGORIES, cells.length / 2))
    .map(({ name, cells }) => {
      const shares = new Map<string, number>();
      for (const row of selected) {
        const label = cells[row] ?? "missing";
        shares.set(label, (shares.get(label) ?? 0) + 1 / selected.length);
      }
      return ranked(name, [...shares]);
    });
}

function csvField(text: string, isText: boolean): string {
  // Spreadsheets run a field that starts like a formula, unless an apostrophe comes first.
  const runs = isText && /^\s*[=+\-@]|^[\t\r\n]/.test(text) && Number.isNaN(Number(text));
  return `"${runs ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

export function csv(rows: Rows, selected: number[]): string {
  const columns = [...indexOf(rows), ...rows.columns];
  const line = (fields: string[]) => `${fields.join(",")}\r\n`;
  const header = line(columns.map(({ name }) => csvField(name, true)));
  const lines = selected.map((row) =>
    line(columns.map(({ cells, kind }) => csvField(cells[row] ?? "", kind === "category"))),
  );
  // Without the byte order mark, spreadsheets garble accents.
  return `\ufeff${header}${lines.join("")}`;
}
