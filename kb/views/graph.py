"""An expansion laid out as trees: the seed's projections at the left, premises to their right."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from kb.views.tally import Claim, Line

MOST_RULES = 40
# In pixels, for the monospaced type that the style sheet gives to nodes.
CHARACTER, PADDING, GAP, ROW = 7.3, 20, 44, 30


@dataclass(frozen=True)
class Node:
    """`x` is the left edge and `y` the middle. `target` is the node that this one entails."""

    line: Line
    x: float
    y: float
    width: float
    target: "Node | None"


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    width: float
    height: float
    left_out: int


def lay_out(lines: Sequence[Line], most: int = MOST_RULES) -> Graph:
    """Place the first rules, and the templates that their chains pass through."""
    standing = [line for line in lines if line.accepted is not False]
    by_chain = defaultdict(list)
    for line in standing:
        by_chain[line.chain].append(line)

    def entailed(line: Line) -> Line | None:
        rests = (line.chain[step:] for step in range(1, len(line.chain)))
        others = (other for rest in rests for other in by_chain.get(rest, ()))
        return next((other for other in others if set(line.roles) <= set(other.roles)), None)

    premises: dict[Claim | None, dict[Claim, Line]] = defaultdict(dict)
    for first in standing[:most]:
        step: Line | None = first
        while step:
            target = entailed(step)
            premises[target.claim if target else None][step.claim] = step
            step = target

    nodes: list[Node] = []

    def place(line: Line, y: float, target: Node | None) -> float:
        """Put a node level with its first premise, and return the next free height."""
        x = target.x + target.width + GAP if target else 2
        nodes.append(node := Node(line, x, y, _width(line), target))
        below = y
        for premise in premises[line.claim].values():
            below = place(premise, below, node)
        return max(below, y + ROW)

    height = ROW / 2
    for root in premises[None].values():
        height = place(root, height, None) + ROW / 3
    width = max((node.x + node.width for node in nodes), default=0) + 2
    return Graph(nodes, width, height - ROW / 2, len(standing) - len(nodes))


def _width(line: Line) -> float:
    label = f"{line.claim.premise} {line.matches:,}" if line.matches else line.claim.premise
    return round(len(label) * CHARACTER + PADDING)
