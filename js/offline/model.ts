import type { State } from "../state";
import type { Key, Model } from "../store";

/** A model that lives in the page alone. */
export class LocalModel implements Model {
  private readonly events = new EventTarget();

  constructor(private readonly state: Partial<State>) {}

  get<K extends Key>(key: K): State[K] {
    return (this.state[key] ?? null) as State[K];
  }

  set<K extends Key>(key: K, value: State[K]): void {
    this.state[key] = value;
    this.events.dispatchEvent(new Event(`change:${key}`));
  }

  save_changes(): void {
    this.set("_heard", this.get("_asked"));
  }

  on(event: string, listener: () => void): void {
    this.events.addEventListener(event, listener);
  }

  off(event: string, listener: () => void): void {
    this.events.removeEventListener(event, listener);
  }
}
