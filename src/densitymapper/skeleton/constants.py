"""The default clusterer's tuned numbers. `python -m benchmarks.ablation` shows their worth."""

# Links and communities
LINKS_PER_LOG = 0.147  # of n_neighbors for each e-fold of the points, on a curve or a sheet
RANK_DECAY = 2.0  # the last neighbour's link weighs exp(-this) of the first's
CELL_POINTS = 1200  # in data of well under this, cells shrink, so that a small ring has several
COARSE = 0.7  # the resolution of modularity at which borders follow the necks best
FINE = 4.0  # the one at which no community holds two kinds of row

# Dimensions
CURVE = 1.5
SHEET = 2.7  # under this, data is thin, and its cells show its shape
CLOUD = 4.2  # from here on, chance cuts get no heavier

# Necks and valleys
NECK = 0.48  # the ratio of cuts that parts two clusters; featureless data stays above it
DEEP_NECK = 0.3  # one this low needs no valley to confirm it
SEAM = 2.0  # the ratio times the longer cluster's length, from which two clusters are joined
LONG = 18.0  # the length beyond which a cluster has deeper necks by chance
MAIN_CUT = 0.25  # of two clusters' links to others, from which they may be one long cluster
CLUMP = 30  # points; so few list each other, and have a deep neck by chance
VALLEY = 3.5  # standard errors: about one false valley in 4,000 tests
HINT = 2.0  # standard errors, from which a valley or a hill decides a doubtful neck
TEAR = 0.14  # the ratio of cuts that parts thin data
TEAR_DENSITY = 0.4  # the density there must also be under this share of one side's

# Sections, arcs and seams
STRONG = 0.33  # of a community's strongest border: a weaker one may be noise
SIDEWAYS = 0.25  # the same, for a border that can only make two sections one
LONG_WAY = 5  # borders: the shortest way round that makes up for a weak one
HOLE = 5.0  # standard errors, over all the valleys across a loop
TAIL = 0.25  # of an arc's points: with so few past a seam, it may end there
MOST = 0.6  # of the lens's deviation, a strongest contact or the points, which counts as most

# Gaps and noise
GAP = 1.7  # times the longest step inside either side
FAR = 3.0  # times a neighbourhood's radius: for an outlier, noise and the longest bridge
PLATEAU = 1.5  # times the radius of a sparse region, within which a point may belong to it
WIDEST_BRIDGE = 0.3  # of the data's spread
FEW = 5  # the fewest rows that make a component, and the fewest of anything that are many
SHORT = 6  # neighbourhoods: a shorter curve may be one ring of a mesh
MESH_HOLE = 9  # cells: the longest way round a face of a mesh
