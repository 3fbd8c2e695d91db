import { button } from "./kit/controls";
import { download } from "./kit/dom";
import { answer } from "./offline/answer";
import type { Bundle } from "./offline/bundle";
import { LocalModel } from "./offline/model";
import { csv } from "./offline/rows";
import { Store } from "./store";
import { mount } from "./viewer";

const bundle: Bundle = JSON.parse(document.getElementById("graph-data")?.textContent ?? "");
const store = new Store(new LocalModel(bundle.state), new AbortController().signal);
const selectedRows = answer(store, bundle);

const kind = bundle.rows.index.length ? "ids" : "positions";
const save = button(`Download row ${kind}`, () => {
  download("selected-rows.csv", new Blob([csv(bundle.rows, selectedRows())], { type: "text/csv" }));
});
mount(store, document.querySelector("main") as HTMLElement, [save]);
