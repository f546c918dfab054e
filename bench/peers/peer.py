"""Times one Python peer: peer.py PEER POINTS_FILE DIMENSIONS METHOD OPTIONS_JSON. It repeats calls as measure.ts does."""

import itertools
import json
import resource
import statistics
import sys
import time

import numpy as np

peer, path, dimensions, method, options = sys.argv[1:]
options = json.loads(options)
points = np.fromfile(path, np.float32).reshape(-1, int(dimensions))
# A default k-means draws a new start on each call.
seeds = itertools.count()
inertias = []


def prepare():
    if peer == "fastcluster":
        import fastcluster

        linkage = options.get("method", "single")
        # The vector routine holds no matrix, but has no average linkage.
        routine = fastcluster.linkage if linkage == "average" else fastcluster.linkage_vector
        # It has only float64.
        wide = points.astype(np.float64)
        return fastcluster, lambda: routine(wide, linkage, options.get("metric", "euclidean").replace("manhattan", "cityblock"))

    if peer == "faiss":
        import faiss

        def train():
            model = faiss.Kmeans(points.shape[1], options["k"], seed=next(seeds))
            model.train(points)
            squares, _ = model.assign(points)
            inertias.append(float(squares.sum(dtype=np.float64)))

        return faiss, train

    if peer == "pynndescent":
        import pynndescent

        # Its lists hold the row itself. A small call compiles it.
        search = lambda rows: pynndescent.NNDescent(rows, n_neighbors=options["count"] + 1, n_jobs=-1).neighbor_graph
        search(points[:4500].copy())
        return pynndescent, lambda: search(points)
    if peer == "umap-learn":
        import umap

        # A small call compiles it, so that the first timed one is warm too.
        umap.UMAP().fit(points[:4500, :8].copy())
        return umap, lambda: umap.UMAP().fit(points)

    import sklearn
    from sklearn import cluster, mixture, neighbors

    if method == "gaussianMixture":
        return sklearn, lambda: mixture.GaussianMixture(options["k"], random_state=next(seeds)).fit_predict(points)

    if method == "nearestNeighbors":
        return sklearn, lambda: neighbors.NearestNeighbors(n_neighbors=options["count"]).fit(points).kneighbors()

    if method == "kmeans" and "maxIterations" not in options:
        return sklearn, lambda: inertias.append(
            float(cluster.KMeans(options["k"], random_state=next(seeds)).fit(points).inertia_)
        )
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
if inertias:
    figures["inertia"] = statistics.median(inertias)
figures["residentBytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps(figures))
