"""What the viewer asks of the kernel. `Request` in js/state.ts lists it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..graph import MapperGraph
from ..lenses import Pseudotime
from ..view.selection import Selection
from .focus import inside
from .names import renamed, typed_labels

if TYPE_CHECKING:
    from .mapper_widget import MapperWidget


def fulfil(widget: "MapperWidget", request: Mapping[str, Any]) -> None:
    """Nothing here waits for a fit, which would hold up the kernel."""
    session = widget._session
    fit, chosen = session.latest.fit, session.chosen
    graph = session.graph_numbered(request.get("version"))
    match request["do"]:
        case "pick":
            _pick(widget, request, graph)
        case "keep":
            widget.keep(request["name"])
        case "forget":
            widget.groups.pop(request["name"], None)
        case "focus":
            widget.focus()
        case "back":
            widget.back()
        case "pseudotime":
            widget.lens = Pseudotime(widget._required_rows("start from"))
        case "rename" if graph:
            own = typed_labels(chosen, graph) | {request["branch"]: request["text"]}
            widget._edit(names=renamed(chosen, graph, own))
        case "peek" if graph and fit:
            widget._outbox.post(_card=widget._presenter.card(fit, chosen, graph, request["node"]))
        case "still" if fit:
            still, is_direct = widget._picture, request["direct"]
            still.take(request["png"], request["width"], widget._code_of(fit), not is_direct)
            if is_direct:
                widget.send(still.bundle())
            else:
                still.update_display()


def _pick(widget: "MapperWidget", pick: Mapping[str, Any], graph: MapperGraph | None) -> None:
    if pick.get("undo"):
        widget.undo()
    elif pick.get("find"):
        rows, message = widget._find(pick["find"])
        widget._outbox.post(_found={"nonce": pick["nonce"], "count": len(rows), "message": message})
    elif "group" in pick:
        widget.selected_rows = widget.groups.get(pick["group"])
    elif graph and pick.get("unassigned"):
        widget.selected_rows = inside(widget._session.chosen, graph.unassigned.rows)
    elif graph:
        parts = Selection.of_parts(graph, pick.get("nodes", ()), pick.get("edges", ()))
        widget._select(widget._selected().plus(parts) if pick.get("add") else parts)
    elif "version" not in pick:
        widget._select(None)
