"""To and from KeplerMapper, NetworkX and ipycytoscape."""
