import type { Pick, Request, State } from "./state";

export type Key = keyof State;

/** The part of anywidget's model that the viewer needs, which an exported page also provides. */
export interface Model {
  get<K extends Key>(key: K): State[K];
  set<K extends Key>(key: K, value: State[K]): void;
  save_changes(): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
}

/** A model, seen by one part of the viewer for as long as `signal` is live. */
export class Store {
  constructor(
    private readonly model: Model,
    readonly signal: AbortSignal,
    /** Sends to the kernel. A page has none. */
    readonly send?: (request: Request) => void,
  ) {}

  get<K extends Key>(key: K): State[K] {
    return this.model.get(key);
  }

  set(changes: Partial<State>): void {
    for (const key of Object.keys(changes) as Key[]) {
      this.model.set(key, changes[key] as State[Key]);
    }
    this.model.set("_asked", Math.random());
    this.model.save_changes();
  }

  /** Ask the kernel for a change. Unlike changes of state, requests are never merged. */
  act(request: Request): void {
    this.send?.(request);
    this.set({});
  }

  /** Ask for a selection, and return the number that its answer will carry. */
  pick(pick: Omit<Pick, "nonce">): number {
    const nonce = Math.random();
    if (this.send) this.act({ do: "pick", ...pick, nonce });
    else this.set({ _pick: { ...pick, nonce } });
    return nonce;
  }

  /** Run `update` now, and once after each batch of changes to `keys`. */
  watch(keys: Key[], update: () => void): void {
    let due = false;
    const schedule = () => {
      if (due) return;
      due = true;
      queueMicrotask(() => {
        due = false;
        if (!this.signal.aborted) update();
      });
    };
    for (const key of keys) {
      this.model.on(`change:${key}`, schedule);
      this.onClose(() => this.model.off(`change:${key}`, schedule));
    }
    update();
  }

  onResize(element: Element, update: () => void): void {
    const observer = new ResizeObserver(update);
    observer.observe(element);
    this.onClose(() => observer.disconnect());
  }

  onClose(release: () => void): void {
    this.signal.addEventListener("abort", release, { once: true });
  }

  until(signal: AbortSignal): Store {
    return new Store(this.model, AbortSignal.any([this.signal, signal]), this.send);
  }
}
