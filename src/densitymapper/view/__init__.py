"""Everything that shows or converts a graph. The core imports none of it at load time."""
