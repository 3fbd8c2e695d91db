"""The stages from neighbours to edges, each a pure function on arrays."""
