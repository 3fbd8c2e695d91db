"""What the parts of a graph hold, and what sets them apart."""
