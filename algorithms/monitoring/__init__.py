"""Running a method along a grid of settings. A single fit is a grid of one point.

A `plan` checks the settings of every point of a `grid`, and a `study` carries it out:

1. Before any point is fitted, `trials` choose the parameters that were left out. They read the
   restriction from `bounds`.
2. `joint_search` fits the points, each helped by its neighbours. `paths` spare it most searches.
3. Each point gets its statistics: the method's own, the `evidence` of its partition, and those
   that compare it with its `neighbors`.
4. `choosing` recommends a point, an axis at a time. k and alpha go by `counting`, m by `fuzzifier`,
   and any other axis by the general `rules`. It also ranks the stable `solutions`.
5. If the choice lies at the grid's `edges`, or a `glance` sees more clusters, the grid grows.

On request, `resampling` refits each point to samples of the table and of a `reference`. That gives
its `stability`, beside the gap to its `rivals`. All of these compare partitions by `agreement`.
"""
