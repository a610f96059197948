"""Dependency graphs, given as a mapping from each node to those it depends on."""

from collections.abc import Iterable, Iterator, Mapping


def cycles(graph: Mapping[str, Iterable[str]]) -> list[list[str]]:
    """Each group of nodes that depend on one another, sorted. Unknown nodes are passed over.

    This is Tarjan's algorithm without recursion: a chain may be 60,000 tasks long.
    """
    lowest: dict[str, int] = {}
    stack: list[str] = []
    settled = len(graph)
    groups = []
    for root in graph:
        if root in lowest:
            continue
        trail: list[tuple[str, int, Iterator[str]]] = [(root, 0, iter(graph[root]))]
        lowest[root] = 0
        stack.append(root)
        while trail:
            node, depth, edges = trail[-1]
            for other in edges:
                if other in lowest:
                    lowest[node] = min(lowest[node], lowest[other])
                elif other in graph:
                    lowest[other] = len(stack)
                    trail.append((other, len(stack), iter(graph[other])))
                    stack.append(other)
                    break
            else:
                trail.pop()
                if lowest[node] < depth:
                    parent = trail[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[node])
                    continue
                group = stack[depth:]
                del stack[depth:]
                lowest.update(dict.fromkeys(group, settled))
                if len(group) > 1 or node in graph[node]:
                    groups.append(sorted(group))
    return sorted(groups)
