"""Ways to look at a `MapperGraph`: colours and layouts, then a payload, figure or page."""
