"""The cover: the grid over the lens, and how far each row reaches into it."""
