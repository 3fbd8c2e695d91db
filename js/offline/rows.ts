import type { Summary } from "../state";
import type { Rows } from "./bundle";

const PREVIEW = 10;

const idOf = ({ ids }: Rows, row: number) => ids?.[row] ?? String(row);

/** Rows with `text` as their id or label; failing that, as part of one. `column=value` also works. */
export function find(rows: Rows, text: string): Uint8Array {
  const [before, ...after] = text.split("=");
  const named = after.length ? rows.columns.filter(({ name }) => name === before.trim()) : [];
  const sought = (named.length ? after.join("=") : text).trim().toLowerCase();
  const columns = named.length ? named : rows.columns.filter(({ numeric }) => !numeric);
  const matching = (test: (cell: string) => boolean) =>
    new Uint8Array(rows.count).map((_, row) => {
      const inId = !named.length && test(idOf(rows, row));
      return Number(inId || columns.some(({ cells }) => test(cells[row])));
    });
  const exact = matching((cell) => cell.toLowerCase() === sought);
  const isPart = (cell: string) =>
    Number.isNaN(Number(cell)) && cell.toLowerCase().includes(sought);
  return exact.includes(1) || !sought ? exact : matching(isPart);
}

export function preview(rows: Rows, selected: number[]): Summary["preview"] {
  const first = selected.slice(0, PREVIEW);
  return {
    columns: rows.columns.map(({ name }) => name),
    ids: first.map((row) => idOf(rows, row)),
    cells: first.map((row) => rows.columns.map(({ cells }) => cells[row])),
  };
}

function csvField(text: string): string {
  // Spreadsheets run a field that starts like a formula, unless an apostrophe comes first.
  const runs = /^\s*[=+\-@]|^[\t\r\n]/.test(text) && Number.isNaN(Number(text));
  return `"${runs ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

export function csv(rows: Rows, selected: number[]): string {
  const header = ["row", ...rows.columns.map(({ name }) => name)];
  const lines = selected.map((row) => [
    idOf(rows, row),
    ...rows.columns.map(({ cells }) => cells[row]),
  ]);
  return [header, ...lines].map((fields) => `${fields.map(csvField).join(",")}\r\n`).join("");
}
