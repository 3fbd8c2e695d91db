import type { State } from "../state";
import type { Key, Store } from "../store";
import { type Child, html, replace } from "./dom";

type KeyOf<T> = { [K in Key]: State[K] extends T ? K : never }[Key];

export interface Range {
  min: number;
  max: number;
  step: number;
}

export function field(name: string, ...children: Child[]): HTMLElement {
  return html("label", { class: "dm-field" }, html("span", {}, name), ...children);
}

export function button(name: string, onclick: () => void, title?: string): HTMLButtonElement {
  return html("button", { type: "button", onclick, title }, name);
}

/** A button that reads as part of a sentence. */
export function link(name: string, onclick: () => void, title?: string): HTMLButtonElement {
  return html("button", { type: "button", class: "dm-link", onclick, title }, name);
}

/** A slider with its reading. `show` moves it, stretching the range to reach the value. */
export function slider(name: string, range: Range, change: (value: number) => void) {
  const input = html("input", { type: "range", "aria-label": name, ...range });
  input.addEventListener("input", () => change(input.valueAsNumber));
  const reading = html("output", { "aria-hidden": "true" });
  const element = field(name, input, reading);
  element.classList.add("dm-slider");
  const show = (value: number, text: string, max = range.max) => {
    input.max = String(Math.max(max, value));
    input.valueAsNumber = value;
    input.setAttribute("aria-valuetext", text);
    reading.textContent = text;
  };
  return { element, show };
}

export function sliderFor(store: Store, key: KeyOf<number>, name: string, range: Range) {
  const { element, show } = slider(name, range, (value) => store.set({ [key]: value }));
  store.watch([key], () => show(store.get(key), String(store.get(key))));
  return element;
}

export function menu(name: string, change: (value: string) => void) {
  const select = html("select", { "aria-label": name, onchange: () => change(select.value) });
  let listed = "";
  const show = (options: string[], chosen: string) => {
    const all = options.includes(chosen) ? options : [...options, chosen];
    if (listed !== JSON.stringify(all)) {
      listed = JSON.stringify(all);
      replace(
        select,
        all.map((value) => html("option", { value }, value || "none")),
      );
    }
    select.value = chosen;
  };
  return { element: field(name, select), show };
}

export function menuFor(store: Store, key: KeyOf<string>, name: string, options: () => string[]) {
  const { element, show } = menu(name, (value) => store.set({ [key]: value }));
  store.watch([key, "_menus"], () => show(options(), store.get(key)));
  return element;
}

export function checkbox(name: string, change: (checked: boolean) => void) {
  const input = html("input", { type: "checkbox", onchange: () => change(input.checked) });
  return { input, element: html("label", { class: "dm-check" }, input, html("span", {}, name)) };
}

export function checkboxFor(store: Store, key: KeyOf<boolean | null>, name: string): HTMLElement {
  const { input, element } = checkbox(name, (checked) => store.set({ [key]: checked }));
  store.watch([key], () => {
    input.checked = store.get(key) ?? true;
  });
  return element;
}

/** Show `element` only while `wanted()`, which depends on `keys`. */
export function when(store: Store, keys: Key[], wanted: () => unknown, element: HTMLElement) {
  store.watch(keys, () => {
    element.hidden = !wanted();
  });
  return element;
}
