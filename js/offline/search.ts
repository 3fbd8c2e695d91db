// The page's side of explain/search.py, which has the rules. tests/search_cases.json tests both.
import { range } from "d3-array";
import { count } from "../kit/format";
import type { Column, Rows } from "./bundle";
import { indexOf, POSITION } from "./rows";

export interface Found {
  rows: number[];
  message: string;
}

type Test = (row: number) => boolean;
/** Below 0, 0 or above 0 as a row's cell is below, at or above the value; NaN for a gap. */
type Order = (row: number) => number;

/** The answer to one condition. */
export interface Match {
  test: Test;
  words: string;
}

/** Finds a text among the labels that the page draws. */
type Shown = (text: string) => Match | undefined;

/** A condition cannot be answered. The message is for whoever typed it. */
class NoAnswer extends Error {}

const SIGN = /[<>!=]=|[<>=]/;
const JOINER = /\s*(?:&&?|\|\|?|,)\s*|\s+(?:and|or)\s+/i;
const GAP = new RegExp(`${JOINER.source}|\\s+`, "gi");
const QUOTED = /^\s*(["']).*?\1(?=[\s&|,]|$)/;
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

const holdsForAny = ({ cells }: Column, test: Test) => cells.some((_, row) => test(row));
const joiningHint = (value: string) =>
  JOINER.test(value) ? " To join conditions, give each its column." : "";

function compare(column: Column, sign: string, value: string): Match {
  const { name, kind, cells } = column;
  const [words, holds] = SIGNS[sign];
  const where = (test: Test, verb = words) => ({ test, words: `${name} ${verb} ${value}` });
  if (!value) throw new NoAnswer(`Type a value after “${name}${sign}”.`);
  const hint = joiningHint(value);
  if (kind !== "category") {
    const order = orderOf(column, value);
    if (order) return where((row) => holds(order(row)));
    const examples = { date: "dates, such as 2024-03-05", duration: "durations, such as 2 h" };
    const held = kind === "date" || kind === "duration" ? examples[kind] : "numbers, such as 12.5";
    throw new NoAnswer(`${name} holds ${held}, not “${value}”.${hint}`);
  }
  if (sign !== "=" && sign !== "!=") {
    throw new NoAnswer(`${name} holds text, so use = or != with it.`);
  }
  const [wholly, partly] = [equal(column, value), containing(column, value)];
  if (!holdsForAny(column, wholly)) {
    const isPart = holdsForAny(column, partly);
    if (isPart && sign === "=") return where(partly, "contains");
    if (hint && !isPart) throw new NoAnswer(`${name} is never “${value}”.${hint}`);
  }
  return where(sign === "=" ? wholly : (row) => cells[row] !== null && !wholly(row));
}

/** Positions are not sought: a reader who types a number means an id. */
function anywhere({ index, columns }: Rows, text: string): Match | undefined {
  const isNumeric = ({ kind }: Column) => ["number", "integer", "float32"].includes(kind);
  const numbering = index.filter((level) => level.name === "row" && isNumeric(level));
  const levels = index.filter((level) => !numbering.includes(level));
  const sought = [...levels, ...columns.filter(({ isSought }) => isSought)];
  const hasIds = columns.some(({ isId }) => isId) || levels.some(isNumeric);
  const couldBeYear = DATE.test(text) && sought.some(({ kind }) => kind === "date");
  for (const [words, testOf, searched] of [
    ["is", equal, sought],
    ["contains", containing, sought],
    ["is", equal, hasIds || couldBeYear ? [] : numbering],
  ] as const) {
    const hits = searched.filter((column) => holdsForAny(column, testOf(column, text)));
    if (!hits.length) continue;
    const tests = hits.map((column) => testOf(column, text));
    return {
      test: (row) => tests.some((test) => test(row)),
      words: `${hits.map(({ name }) => name).join(" or ")} ${words} ${text}`,
    };
  }
}

/** The column and the sign that `text` starts with, and where the sign ends. */
function head(rows: Rows, text: string) {
  const [index, { columns }] = [indexOf(rows), rows];
  for (const { 0: sign, index: at } of text.matchAll(new RegExp(SIGN, "g"))) {
    const name = unquoted(text.slice(0, at));
    const column =
      columns.find((each) => each.name === name) ??
      [...columns, ...index].find((each) => each.name.toLowerCase() === name.toLowerCase()) ??
      (name.toLowerCase() === "row" ? index[0] : null);
    if (column) return { column, sign: sign.replace("==", "="), end: at + sign.length };
  }
}

/** The conditions, as lists of which any one must hold in full. */
function alternatives(rows: Rows, query: string): string[][] {
  let start = head(rows, query)?.end ?? 0;
  start += QUOTED.exec(query.slice(start))?.[0].length ?? 0;
  for (const { 0: gap, index: at } of query.slice(start).matchAll(GAP)) {
    const [joiner, rest] = [gap.trim().toLowerCase(), query.slice(start + at + gap.length)];
    if (!(head(rows, rest) || (joiner && SIGN.test(rest.split(JOINER)[0])))) continue;
    const [first, [next, ...others]] = [query.slice(0, start + at), alternatives(rows, rest)];
    const isOr = ["or", "|", "||"].includes(joiner);
    return isOr ? [[first], next, ...others] : [[first, ...next], ...others];
  }
  return [[query]];
}

function match(rows: Rows, condition: string, shown: Shown): Match {
  const start = head(rows, condition);
  if (start) return compare(start.column, start.sign, unquoted(condition.slice(start.end)));
  const text = unquoted(condition);
  if (!text) throw new NoAnswer("Type an id, a label or column=value.");
  const found = anywhere(rows, text) ?? shown(text);
  if (found) return found;
  if (SIGN.test(condition)) {
    const names = [...indexOf(rows), ...rows.columns].map(({ name }) => name).join(", ");
    const name = condition.split(SIGN)[0].trim();
    throw new NoAnswer(`No column is called “${name}”. This page has ${names}.`);
  }
  const forNumbers = rows.index.length
    ? ` For a number, name its column, as in row=${text}.`
    : ` This page numbers rows only by position, as in ${POSITION}=${text}.`;
  const hint = (isNumber(text) ? forNumbers : "") + joiningHint(text);
  throw new NoAnswer(`No id, label or date matches “${text}”.${hint}`);
}

/** What the embedded rows do not answer is sought in what is `shown`. */
export function search(rows: Rows, query: string, shown: Shown): Found {
  try {
    const matches = alternatives(rows, query.trim()).map((conditions) =>
      conditions.map((condition) => match(rows, condition, shown)),
    );
    const hits = range(rows.count).filter((row) =>
      matches.some((all) => all.every(({ test }) => test(row))),
    );
    const size = ["No row", "1 row"][hits.length] ?? `${count(hits.length)} rows`;
    const words = matches.map((all) => all.map(({ words }) => words).join(" and ")).join(", or ");
    return { rows: hits, message: `${size} where ${words}.` };
  } catch (error) {
    if (error instanceof NoAnswer) return { rows: [], message: error.message };
    throw error;
  }
}
