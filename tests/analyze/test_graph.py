import random

import networkx

from ndx.analyze.graph import cyclic_components, shortest_loop


def test_cycles_and_shortest_loops_agree_with_networkx():
    chance = random.Random(5)
    for _ in range(200):
        nodes = [f"n{number}" for number in range(chance.randint(2, 60))]
        graph = {node: {nodes[position - 1]} for position, node in enumerate(nodes) if chance.random() < 0.99}
        for _ in range(chance.randint(0, 3)):
            source, target = chance.sample(nodes, 2)
            graph.setdefault(source, set()).add(target)
        reference = networkx.DiGraph(graph)
        groups = [group for group in networkx.strongly_connected_components(reference) if len(group) > 1]
        assert sorted(cyclic_components(graph)) == sorted(tuple(sorted(group)) for group in groups)
        for group in groups:
            loop = shortest_loop(graph, group)
            assert all(loop[position] in graph[loop[position - 1]] for position in range(len(loop)))
            assert len(loop) == min(map(len, networkx.simple_cycles(reference.subgraph(group))))
