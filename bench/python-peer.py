"""Answers one line of JSON with another: the Python side of bench/python.ts."""
import json
import sys
import textwrap
import time

import numpy as np

rivals = []


def prepare(arrays, setup, work):
    scope = {"np": np}
    for array in arrays:
        data = np.fromfile(array["file"], dtype=array["dtype"])
        strides = array.get("stride") and [step * data.itemsize for step in array["stride"]]
        scope[array["name"]] = np.ndarray(array["shape"], data.dtype, data, strides=strides)
    exec(textwrap.dedent(setup), scope)
    loop = "for turn in range(times):\n" + textwrap.indent(textwrap.dedent(work), " ")
    rivals.append((scope, compile(loop, "work", "exec")))
    return len(rivals) - 1


def run(id, times, usesCpuTime):
    scope, loop = rivals[id]
    scope["times"] = times
    clock = time.process_time if usesCpuTime else time.perf_counter
    started = clock()
    exec(loop, scope)
    return (clock() - started) * 1000


def evaluate(id, expression):
    values = np.asarray(eval(expression, rivals[id][0]), dtype=np.float64).ravel()
    # As text, since JSON has no NaN.
    return [json.dumps(value) for value in values.tolist()]


for line in sys.stdin:
    request = json.loads(line)
    action = prepare if "work" in request else run if "times" in request else evaluate
    print(json.dumps(action(**request)), flush=True)
