import type { Pick, State } from "./state";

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

  pick(pick: Omit<Pick, "nonce">): void {
    // A model ignores an unchanged value, yet the same click may be meant twice.
    this.set({ _pick: { ...pick, nonce: Math.random() } });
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
    return new Store(this.model, AbortSignal.any([this.signal, signal]));
  }
}
