export interface Edge {
  from: number;
  to: number;
  length: number;
}

/** The order of edges: by length, then lower end, then higher end. */
export function compareEdges(a: Edge, b: Edge): number {
  return a.length - b.length || a.from - b.from || a.to - b.to;
}

/** Each vertex's connected component, numbered by first vertex. */
export function components(size: number, edges: Edge[]): number[] {
  const neighbours: number[][] = Array.from({ length: size }, () => []);
  for (const { from, to } of edges) {
    neighbours[from].push(to);
    neighbours[to].push(from);
  }
  const labels: number[] = new Array(size).fill(-1);
  for (let first = 0, count = 0; first < size; first++) {
    if (labels[first] >= 0) continue;
    labels[first] = count++;
    const reached = [first];
    for (const vertex of reached) {
      for (const next of neighbours[vertex]) {
        if (labels[next] >= 0) continue;
        labels[next] = labels[first];
        reached.push(next);
      }
    }
  }
  return labels;
}
