"""The default clusterer's constants. `python -m benchmarks.ablation` shows what each is worth.

`separation` multiplies the ratios of cuts, and divides the constants of gaps and noise.
"""

# Links and communities
LINKS_PER_LOG = 0.147  # of n_neighbors, for each e-fold of the points: all of them from 900 points
RANK_DECAY = 2.0  # the last neighbour's link weighs exp(-this) of the first's
RESOLUTION = 5.0  # of modularity; well above 1, so that no community holds two real groups
CELL_POINTS = 1200  # in data of well under this, cells shrink, so that a small ring has several
POINTS_PER_RESOLUTION = 300  # in small data the resolution is lower, down to 2

# Necks
TEAR = 0.14  # the ratio of cuts under which two groups are separate pieces
LOW_DIMENSION = 4.0  # above this, links are long: no gap is bridged, and forks are necks
VALLEY = 0.4  # the density at a tear must also be under this share of one side's
TEAR_SLACK = 2.0  # points' worth of links by which a cut may be light by chance
NECK_SLACK = 0.3  # the same for strands, whose links weigh less at a border
NECK_PER_DIMENSION = 0.14  # the ratio that parts strands grows by this with each dimension
NECK_PER_CONTACT = 0.03  # but by no more than this for each community that one touches
FREE_CONTACTS = 5  # which are added to those
TUBE_NECK = 0.5  # nor is it above this where one group carries on from another along the lens
TUBE_SHARE = 0.4  # of its outside links, which must go to the other for that
IMBALANCE = 0.15  # the power of two groups' ratio of sizes by which it grows, in many dimensions
LOPSIDED = 2.5  # a cut counts as at most this many times its lighter half along the lens

# Gaps and noise. The first four are how many times longer than usual a distance may be, less one.
GAP = 0.7  # across a gap, beside the longest step inside either side
OUTLIER = 2.0  # to a point's nearest neighbour, beside neighbourhood radii
CLIFF = 2.0  # a radius, beside the least nearby, before its point is in doubt
PLATEAU = 0.5  # a radius in doubt, beside that of the sparse region that wins it back
BRIDGE = 2.0  # neighbourhood radii: the widest gap that may be bridged without a link
CLIFF_LINKS = 2  # how far from denser data the sparse points are in doubt
CLEAR_SHARE = 0.4  # of a sparse region, which must be beyond doubt for it to be data
FEWEST_ROWS = 5  # that make a piece of their own

# Cells and nodes
CURVE_DIMENSION = 1.5  # under this, a hole among a few cells is a small ring
SHEET_DIMENSION = 3.0  # under this, cells are small beside forks, and chance leaves many holes
CHANCE_HOLE = 6  # cells: the longest way round a hole that is filled in
SHEET_HOLE = 9  # the same on a large sheet
TAIL = 0.25  # of a strand's rows: so few past a fork may be only a stub
FRAYED = 0.15  # of its links, which the tip of a stub loses to the other branch
