"""Prints the labels of the usual Python recipes: recipes.py POINTS_FILE DIMENSIONS SETTINGS_JSON."""

import json
import sys

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

path, dimensions, settings = sys.argv[1:]
settings = json.loads(settings)
points = np.fromfile(path, np.float32).reshape(-1, int(dimensions))


def kmeans(rows, k):
    return KMeans(k, n_init=10, random_state=0).fit_predict(rows)


if settings["wide"]:
    import scanpy
    import umap

    cells = scanpy.AnnData(points)
    scanpy.pp.neighbors(cells, use_rep="X", metric=settings["metric"])
    scanpy.tl.leiden(cells, flavor="igraph", n_iterations=2)
    found = cells.obs.leiden.astype(int).values
    points = umap.UMAP(metric=settings["metric"], random_state=0).fit_transform(points)
else:
    found = max((kmeans(points, k) for k in range(2, 11)), key=lambda labels: silhouette_score(points, labels))
print(json.dumps({"found": found.tolist(), "withK": [kmeans(points, k).tolist() for k in settings["counts"]]}))
