"""Many graphs of one data set: sweeps, the automatic resolution and support."""
