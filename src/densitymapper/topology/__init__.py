"""What a graph says about shape: Betti numbers, persistence and distances."""
