/**
 * The cheapest labels for a table of costs, a row for each point and a column for each cluster, with from `least` to
 * `most` rows in each. From any such labels, it moves rows round a cycle of clusters for as long as one gains.
 */
export function limitedAssignment(costs: number[][], least: number, most: number): number[] {
  const k = costs[0].length;
  const labels = costs.map((_, row) => row % k);
  for (;;) {
    const sizes = costs[0].map((_, j) => labels.filter((label) => label === j).length);
    // Node k closes a chain of moves that ends in a cluster with room, and starts in one with a row to spare.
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
    // Bellman and Ford: what still falls after so many rounds lies behind a negative cycle.
    for (let step = 0; step <= k; step++) node = last[node].from;
    const start = node;
    do {
      const { row, from } = last[node];
      if (row >= 0) labels[row] = node;
      node = from;
    } while (node !== start);
  }
}
