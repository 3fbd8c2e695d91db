// Elements are built from nodes and text, never from markup, so a user's label stays text.

type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;
export type Child = Node | string | false | null | undefined;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as () => void);
    else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  replace(element, children);
  return element;
}

export function replace(element: Element, children: Child[]): void {
  const fragment = document.createDocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  element.replaceChildren(fragment);
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Set on each label, so that it has the same width in the viewer and in a saved picture. */
const FONT = { size: 11, family: "system-ui, sans-serif" };
const ruler = html("canvas").getContext("2d") as CanvasRenderingContext2D;

export function labelWidth(text: string, weight = 400): number {
  ruler.font = `${weight} ${FONT.size}px ${FONT.family}`;
  return ruler.measureText(text).width;
}

export function label(x: number, y: number, text: string, anchor = "start", opacity = 0.75) {
  const font = { "font-size": FONT.size, "font-family": FONT.family };
  return svg("text", { x, y, "text-anchor": anchor, fill: "currentColor", opacity, ...font }, text);
}

export function note(text: string): HTMLElement {
  return html("p", { class: "dm-note" }, text);
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return html("section", { "aria-label": title }, html("h4", {}, title), ...children);
}

/** Attributes that make a drawn shape act as a button. */
export function pressable(name: string, press: () => void): Attributes {
  return {
    role: "button",
    tabindex: 0,
    "aria-label": name,
    onclick: press,
    onkeydown: (event: KeyboardEvent) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      press();
    },
  };
}

/** Replace a chart's shapes, keeping the keyboard on the one with the same name. */
export function redraw(element: Element, children: Child[]): void {
  const name = element.querySelector(":focus")?.getAttribute("aria-label");
  replace(element, children);
  if (name) element.querySelector<SVGElement>(`[aria-label="${CSS.escape(name)}"]`)?.focus();
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
