// The page's side of explain/search.py, which has the rules. tests/search_cases.json tests both.
import { count } from "../kit/format";
import type { Column, Rows } from "./bundle";
import { indexOf } from "./rows";

export interface Found {
  rows: number[];
  message: string;
}

type Test = (row: number) => boolean;
/** Below 0, 0 or above 0 as a row's cell is below, at or above the value; NaN for a gap. */
type Order = (row: number) => number;

const NUMBER = /^([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d{1,3}))?/i;
const DATE = /^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?)?)?$/;
const SECONDS = new Map(
  Object.entries({ s: 1, min: 60, h: 3600, d: 86400, day: 86400, days: 86400 }),
);
const SIGNS: Record<string, [words: string, holds: (order: number) => boolean]> = {
  "=": ["is", (order) => order === 0],
  "!=": ["is not", (order) => order < 0 || order > 0],
  ">": ["is above", (order) => order > 0],
  "<": ["is below", (order) => order < 0],
  ">=": ["is at least", (order) => order >= 0],
  "<=": ["is at most", (order) => order <= 0],
};

const nothing = (message: string): Found => ({ rows: [], message });
const isNumber = (text: string) => NUMBER.exec(text)?.[0] === text;
const compared = <T>(a: T, b: T) => (a < b ? -1 : a > b ? 1 : a === b ? 0 : Number.NaN);
const unquoted = (text: string) => text.trim().replace(/^(['"])(.*)\1$/s, "$2");

/** The start of a year, month, day, minute or second, and of the next, in seconds. */
function period(text: string): [number, number] | null {
  const parts = DATE.exec(text)?.slice(1).filter(Boolean).map(Number);
  if (!parts) return null;
  const time = ([year, month = 1, day = 1, hour = 0, minute = 0, second = 0]: number[]) => {
    const date = new Date(Date.UTC(2000, 0, 1, hour, minute, second));
    const overflow = date.getUTCDate() - 1;
    date.setUTCFullYear(year, month - 1, day + overflow);
    return date;
  };
  const start = time(parts);
  // A thirteenth month rolls over, and so reads back differently.
  if (!start.toISOString().startsWith(text.replace(" ", "T"))) return null;
  const next = time([...parts.slice(0, -1), parts[parts.length - 1] + 1]);
  return [start.getTime() / 1000, next.getTime() / 1000];
}

/** Null if `text` is no value for this column. */
function orderOf({ kind, cells, seconds = [] }: Column, text: string): Order | null {
  const number = NUMBER.exec(text);
  if (kind === "date") {
    const span = period(text);
    const place = (time: number, [start, stop]: number[]) =>
      time >= stop ? 1 : time >= start ? 0 : compared(time, start);
    return span && ((row) => place(seconds[row] ?? Number.NaN, span));
  }
  if (!number) return null;
  const [written, sign, whole, decimals, exponent = "0"] = number;
  if (kind === "duration") {
    const unit = SECONDS.get(text.slice(written.length).trim().toLowerCase());
    const value = Number((Number(written) * (unit ?? 0)).toPrecision(15));
    return unit ? (row) => compared(seconds[row] ?? Number.NaN, value) : null;
  }
  if (written !== text) return null;
  const read = (order: (cell: string) => number) => (row: number) => {
    const cell = cells[row];
    return cell === null ? Number.NaN : order(cell);
  };
  if (kind === "integer") {
    // Both sides are scaled to whole numbers, so that no digit is lost.
    const power = Number(exponent) - decimals.length;
    const value = BigInt(sign + whole + decimals) * 10n ** BigInt(Math.max(power, 0));
    const scale = 10n ** BigInt(Math.max(-power, 0));
    return read((cell) => compared(BigInt(cell) * scale, value));
  }
  const round = kind === "float32" ? Math.fround : Number;
  return read((cell) =>
    compared(round(Number(cell.replace("inf", "Infinity"))), round(Number(text))),
  );
}

function equal(column: Column, text: string): Test {
  const sought = text.toLowerCase();
  if (column.kind === "category") return (row) => column.cells[row]?.toLowerCase() === sought;
  const order = orderOf(column, text);
  return (row) => order?.(row) === 0;
}

/** Part of a number is no match: 17 is not in 2170. */
function containing({ kind, cells }: Column, text: string): Test {
  const sought = text.toLowerCase();
  return (row) => {
    const cell = (kind === "category" && cells[row]) || "";
    return cell.toLowerCase().includes(sought) && !/^\d+$/.test(cell);
  };
}

const rowsWhere = ({ cells }: Column, test: Test) => [...cells.keys()].filter(test);

function found(rows: number[], condition: string): Found {
  const size = ["No row", "1 row"][rows.length] ?? `${count(rows.length)} rows`;
  return { rows, message: `${size} where ${condition}.` };
}

function compare(column: Column, sign: string, value: string): Found {
  const { name, kind, cells } = column;
  const [words, holds] = SIGNS[sign];
  const where = (test: Test, verb = words) =>
    found(rowsWhere(column, test), `${name} ${verb} ${value}`);
  if (!value) return nothing(`Type a value after “${name}${sign}”.`);
  if (kind !== "category") {
    const order = orderOf(column, value);
    if (order) return where((row) => holds(order(row)));
    const examples = { date: "dates, such as 2024-03-05", duration: "durations, such as 2 h" };
    const held = kind === "date" || kind === "duration" ? examples[kind] : "numbers, such as 12.5";
    return nothing(`${name} holds ${held}, not “${value}”.`);
  }
  const isEqual = equal(column, value);
  if (sign === "!=") return where((row) => cells[row] !== null && !isEqual(row));
  if (sign !== "=") return nothing(`${name} holds text, so use = or != with it.`);
  const [wholly, partly] = [where(isEqual), where(containing(column, value), "contains")];
  return wholly.rows.length || !partly.rows.length ? wholly : partly;
}

function anywhere(index: Column[], columns: Column[], text: string): Found {
  const isNumeric = ({ kind }: Column) => ["number", "integer", "float32"].includes(kind);
  const numbering = index.filter((level) => level.name === "row" && isNumeric(level));
  const levels = index.filter((level) => !numbering.includes(level));
  const sought = [...levels, ...columns.filter(({ isSought }) => isSought)];
  const hasIds = columns.some(({ isId }) => isId) || levels.some(isNumeric);
  const couldBeYear = DATE.test(text) && sought.some(({ kind }) => kind === "date");
  for (const [words, test, searched] of [
    ["is", equal, sought],
    ["contains", containing, sought],
    ["is", equal, hasIds || couldBeYear ? [] : numbering],
  ] as const) {
    const hits = searched
      .map((column) => ({ name: column.name, rows: rowsWhere(column, test(column, text)) }))
      .filter(({ rows }) => rows.length);
    if (!hits.length) continue;
    const rows = [...new Set(hits.flatMap(({ rows }) => rows))].sort((a, b) => a - b);
    return found(rows, `${hits.map(({ name }) => name).join(" or ")} ${words} ${text}`);
  }
  const hint = isNumber(text) ? ` For a number, name its column, as in row=${text}.` : "";
  return nothing(`No id, label or date matches “${text}”.${hint}`);
}

export function search(rows: Rows, typed: string): Found {
  const [query, index, { columns }] = [typed.trim(), indexOf(rows), rows];
  const signs = [...query.matchAll(/[<>!=]=|[<>=]/g)];
  for (const { 0: sign, index: at } of signs) {
    const name = unquoted(query.slice(0, at));
    const column =
      columns.find((each) => each.name === name) ??
      [...columns, ...index].find((each) => each.name.toLowerCase() === name.toLowerCase()) ??
      (name.toLowerCase() === "row" ? index[0] : null);
    const value = unquoted(query.slice(at + sign.length));
    if (column) return compare(column, sign.replace("==", "="), value);
  }
  const text = unquoted(query);
  if (!text) return nothing("Type an id, a label or column=value.");
  const result = anywhere(index, columns, text);
  if (result.rows.length || !signs.length) return result;
  const names = [...index, ...columns].map(({ name }) => name).join(", ");
  const name = query.slice(0, signs[0].index).trim();
  return nothing(`No column is called “${name}”. This page has ${names}.`);
}
