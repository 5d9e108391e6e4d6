"""Answers one line of JSON with another: the NumPy side of bench/numpy.ts."""
import json
import sys

import numpy as np

for line in sys.stdin:
    request = json.loads(line)
    answer = None
    if "file" in request:
        batch = np.fromfile(request["file"], dtype=request["dtype"])
        strides = request.get("stride") and [step * batch.itemsize for step in request["stride"]]
        batch = np.ndarray(request["shape"], batch.dtype, batch, strides=strides)
        axes = tuple(request["axes"])
    else:
        for _ in range(request["times"]):
            figures = batch.mean(axes, dtype=request["sums"]), batch.var(axes, dtype=request["sums"])
        if request.get("report"):
            answer = [figure.tolist() for figure in figures]
    print(json.dumps(answer), flush=True)
