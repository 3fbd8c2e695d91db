"""Nodes: the clusters of each set of the cover.

`clusterers` and `dbscan` run other people's clusterers. The rest is the default one, in this order:

survey, links, communities    the weighted neighbour graph, and its small communities
gaps, necks, noise            what is apart, what is distinct, and what is neither
groups, cuts                  the merging and measuring behind `necks`
skeleton                      the outline of those steps, and their result, which no cover changes
reach, places, strands        the skeleton in the sets of one cover, and its nodes
"""
