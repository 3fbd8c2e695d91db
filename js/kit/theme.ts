import type { Store } from "../store";

export interface Theme {
  ink: string;
  paper: string;
  accent: string;
  /** The outline of a node. */
  rim: string;
}

/** The nearest opaque background behind an element, as red, green and blue. */
function backdrop(element: Element): number[] {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  for (let at = element.parentNode; at; at = at instanceof ShadowRoot ? at.host : at.parentNode) {
    if (!(at instanceof Element)) continue;
    // Painting the colour reads every notation that a host may use.
    pixel.fillStyle = getComputedStyle(at).backgroundColor;
    pixel.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
    if (alpha > 200) return [red, green, blue];
  }
  return [255, 255, 255];
}

/** Keep `root` light or dark to match its host. Hosts differ in all but their background. */
export function followHost(store: Store, root: HTMLElement): void {
  const update = () => {
    if (!root.isConnected) return;
    const [red, green, blue] = backdrop(root);
    const theme = 0.3 * red + 0.6 * green + 0.1 * blue < 128 ? "dark" : "light";
    if (root.dataset.theme === theme) return;
    root.dataset.theme = theme;
    for (const each of root.querySelectorAll(".dm-pane")) each.dispatchEvent(new Event("theme"));
  };
  const observer = new MutationObserver(update);
  for (const host of [document.documentElement, document.body]) {
    observer.observe(host, { attributes: true });
  }
  store.onClose(() => observer.disconnect());
  store.onResize(root, update);
  const { signal } = store;
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update, { signal });
  // A host may announce its theme before the style sheet has loaded.
  document.addEventListener("load", update, { capture: true, signal });
}

export function themeOf(element: Element): Theme {
  const style = getComputedStyle(element);
  const [ink, paper, accent, rim] = ["ink", "paper", "accent", "rim"].map((name) =>
    style.getPropertyValue(`--dm-${name}`).trim(),
  );
  return { ink, paper, accent, rim };
}
