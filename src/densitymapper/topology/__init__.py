"""What a graph says about shape: Betti numbers, branches, loops, persistence and distances."""
