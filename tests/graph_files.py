"""One small graph in every format, damaged copies of it, and what every Graph must satisfy."""

import numpy as np
from damage import damaged

from acotui import InputError
from acotui.problems.graphs.inputs import load_graph

EDGES = [(1, 2, 1200.5), (2, 3, 0.0), (3, 1, -0.25), (3, 4, 7.125), (4, 2, 3.0), (1, 4, 88.5)]
NAMES = ("Depot", "Mill Lane", "Köln", "Quay")


def rows(pattern):
    return "".join(
        pattern.format(i=i, s=s, t=t, w=w, S=NAMES[s - 1], T=NAMES[t - 1]) + "\n"
        for i, (s, t, w) in enumerate(EDGES)
    )


DIMACS = "c roads\np sp 4 6\n" + rows("a {s} {t} {w}")
MATRIX_MARKET = "%%MatrixMarket matrix coordinate real general\n% roads\n4 4 6\n" + rows(
    "{s} {t} {w}"
)
TABLE = "source,target,weight\n" + rows("{s},{t},{w}")
SAMPLES = [
    DIMACS,
    MATRIX_MARKET,
    TABLE,
    "%%MatrixMarket matrix coordinate integer skew-symmetric\n3 3 2\n2 1 5\n3 1 -7\n",
    "%%MatrixMarket matrix array real symmetric\n2 2\n0\n1.5\n0\n",
    "# FromNodeId\tToNodeId\n" + rows("{s}\t{t}"),
    "4 6\n" + rows("{s} {t} {w:.17e}"),
    "Roads;;\n\nfrom;to;km\n" + rows("{S};{T};{w}").replace(".", ","),
    rows('"{S}","{T}",{w},"a\nnote"'),
]


def arcs_of(graph):
    """Weights in the input's units, by pair of labels. It also checks the struct's promises."""
    offsets, targets, weights = graph.offsets, graph.targets.tolist(), graph.weights.tolist()
    assert (offsets.dtype, graph.targets.dtype) == (np.uint32, np.uint32)
    assert (offsets[0], offsets[-1], len(offsets)) == (0, len(weights), graph.size + 1)
    assert (np.diff(graph.labels) > 0).all()
    fits = all(-(2**31) <= weight < 2**31 for weight in weights)
    assert graph.weights.dtype == (np.int32 if fits else np.int64)
    assert graph.size * max(map(abs, weights), default=0) < 2**61
    sources = np.repeat(graph.labels, np.diff(offsets)).tolist()
    pairs = list(zip(sources, graph.labels[targets].tolist(), strict=True))
    assert pairs == sorted(set(pairs))
    arcs = dict(zip(pairs, weights, strict=True))
    assert graph.symmetric == all(arcs.get((t, s)) == weight for (s, t), weight in arcs.items())
    return {pair: graph.in_input_units(weight) for pair, weight in arcs.items()}


def damaged_graph(random):
    return damaged(random.choice(SAMPLES).encode(), random)


def use_graph(data, folder):
    """Whether it gave a graph; any failure but a refusal that names the file is raised."""
    (path := folder / "damaged").write_bytes(data)
    try:
        arcs_of(load_graph(path))
    except InputError as error:
        [line] = str(error).splitlines()
        assert line.startswith(str(path))
        return False
    return True
