/**
 * The labels of least total cost, with `least` to `most` rows in each cluster. `costs` has a row per point and a column
 * per cluster. It starts from balanced labels, and moves rows around a cycle of clusters while that lowers the cost
 * (cycle cancelling).
 */
export function limitedAssignment(costs: number[][], least: number, most: number): number[] {
  const k = costs[0].length;
  const labels = costs.map((_, row) => row % k);
  for (;;) {
    const sizes = costs[0].map((_, j) => labels.filter((label) => label === j).length);
    // The extra node k turns a chain of moves into a cycle, if the chain starts in a cluster above `least` and ends in
    // one below `most`.
    const arcs = [
      ...costs.flatMap((own, row) =>
        own.map((cost, to) => ({ row, from: labels[row], to, rise: cost - own[labels[row]] })),
      ),
      ...sizes.flatMap((size, j) => (size < most ? { row: -1, from: j, to: k, rise: 0 } : [])),
      ...sizes.flatMap((size, j) => (size > least ? { row: -1, from: k, to: j, rise: 0 } : [])),
    ];
    const rounding = 1e-13 * arcs.reduce((greatest, { rise }) => Math.max(greatest, Math.abs(rise)), 0);
    const lengths = new Array<number>(k + 1).fill(0);
    const last: typeof arcs = [];
    let node = -1;
    for (let round = 0; round <= k + 1; round++) {
      node = -1;
      for (const arc of arcs) {
        if (lengths[arc.from] + arc.rise >= lengths[arc.to] - rounding) continue;
        lengths[arc.to] = lengths[arc.from] + arc.rise;
        last[arc.to] = arc;
        node = arc.to;
      }
    }
    if (node < 0) return labels;
    // Bellman-Ford: a node whose distance still falls after k + 1 rounds leads back to a negative cycle.
    for (let step = 0; step <= k; step++) node = last[node].from;
    const start = node;
    do {
      const { row, from } = last[node];
      if (row >= 0) labels[row] = node;
      node = from;
    } while (node !== start);
  }
}
