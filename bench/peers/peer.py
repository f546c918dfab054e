"""Times one Python peer: peer.py POINTS_FILE DIMENSIONS METHOD OPTIONS_JSON. It repeats calls as measure.ts does."""

import json
import resource
import statistics
import sys
import time

import numpy as np

path, dimensions, method, options = sys.argv[1:]
options = json.loads(options)
points = np.fromfile(path).reshape(-1, int(dimensions))


def prepare():
    if method in ("spanningTree", "linkage"):
        import fastcluster

        linkage = options.get("method", "single")
        # The vector routine holds no matrix, but has no average linkage.
        routine = fastcluster.linkage if linkage == "average" else fastcluster.linkage_vector
        return fastcluster, lambda: routine(points, linkage)

    import sklearn
    from sklearn import cluster

    if method == "kmeans":
        k = options["k"]
        model = cluster.KMeans(k, init=points[:k], n_init=1, max_iter=options["maxIterations"], tol=0)
    elif method == "dbscan":
        model = cluster.DBSCAN(eps=options["radius"], min_samples=options["minPoints"])
    else:
        model = cluster.HDBSCAN(min_cluster_size=options["minClusterSize"])
    return sklearn, lambda: model.fit(points)


def milliseconds():
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


package, call = prepare()
figures = {"coldMs": milliseconds(), "version": package.__version__}
warm = []
while figures["coldMs"] < 8000 and len(warm) < 7 and sum(warm) < 2500:
    warm.append(milliseconds())
if warm:
    figures["warmMs"] = statistics.median_high(warm)
figures["residentBytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps(figures))
