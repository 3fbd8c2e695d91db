"""Ways to look at a `MapperGraph`. Data flows down this list, and imports point up it.

table/, layout/          the user's columns; where nodes go
colours, selection       what nodes look like; which rows are chosen
payload                  all of that as the viewer in js/ reads it
convert, figure/, page/  other libraries' graphs, Matplotlib, and the exported page
live/                    refitting and redrawing in the background
widget/                  `MapperWidget`
"""
