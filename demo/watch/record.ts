/** Runs the library's methods, and turns the steps that they report into frames. */

import { forel, type KmeansStep, kmeans, minSum, spanningTree, treeCut } from 'forel';
import { createRandom, shuffle } from '../../src/base/random.ts';
import { counted, rounded } from '../../src/table/describe/figures.ts';
import type { Algorithm, Film, Frame, Script } from './film.ts';

const inPlane = (data: Float64Array) => ({ data, dimensions: 2 });
const unlabelled = (points: Float64Array): Int32Array => new Int32Array(points.length / 2).fill(-1);

/** Problems 4 and 5 begin from any partition. A shuffled one gives them the most to do. */
export function dealGroups({ points, k, seed }: Script): Int32Array {
  const dealt = Int32Array.from({ length: points.length / 2 }, (_, row) => row % k);
  return shuffle(dealt, createRandom(seed));
}

function ending(converged: boolean, why: string, clusters: number): string {
  return `${converged ? why : 'The limit on iterations is reached'}. Done: ${counted(clusters, 'cluster')}.`;
}

async function recordForel({ points, radius, seed }: Script): Promise<Film> {
  const frames: Frame[] = [];
  let labels = unlabelled(points);
  let settled: Float64Array[] = [];
  const { backend, sizes } = await forel(inPlane(points), {
    radius,
    seed,
    start: seed === 0 ? 'first' : 'random',
    onStep({ sphere, center, rows, objective }) {
      const last = frames.at(-1);
      const lands = last?.reading?.stretch !== sphere;
      if (lands && last?.sphere) {
        labels = last.labels;
        settled = [...settled, last.sphere];
      }
      const held = labels.slice();
      for (const row of rows) held[row] = sphere;
      const news = lands
        ? `${last ? `Sphere ${sphere} is at rest, and its points leave. ` : ''}Sphere ${sphere + 1} starts on a free point`
        : `Sphere ${sphere + 1} moves to the centroid of the points inside`;
      frames.push({
        caption: `${news}, and holds ${counted(rows.length, 'point')}.`,
        labels: held,
        sphere: center,
        settled,
        reading: {
          name: 'Sum of R² − d² in the sphere',
          value: objective,
          at: frames.length + 1,
          axis: 'step',
          stretch: sphere,
        },
      });
    },
  });
  const last = frames[frames.length - 1];
  frames.push({
    caption: `No free point is left. Done: ${counted(sizes.length, 'cluster')}.`,
    labels: last.labels,
    settled: last.sphere ? [...settled, last.sphere] : settled,
  });
  return { frames, backend, radius };
}

async function recordTree({ points, k }: Script): Promise<Film> {
  const tree = await spanningTree(inPlane(points));
  const { from, to, lengths, backend } = tree;
  const labels = unlabelled(points);
  let total = 0;
  const growth = (at: number) => ({ name: 'Length of the tree', value: total, at, axis: 'edges' });
  const frames: Frame[] = [
    { caption: 'Every point starts as a piece of its own.', labels, edges: 0, reading: growth(0) },
  ];
  // The library lists the edges in the order in which Kruskal's rule takes them.
  lengths.forEach((length, edge) => {
    total += length;
    const left = lengths.length - edge;
    frames.push({
      caption: `The shortest edge between two pieces, of length ${rounded(length)}, joins them: ${counted(left, 'piece')} left.`,
      labels,
      edges: edge + 1,
      marked: [from[edge], to[edge]],
      // The last few edges cross the gaps, and deserve a longer look.
      beats: Math.max(0.06, 1 / left),
      reading: growth(edge + 1),
    });
  });
  const wanted = await treeCut(tree, { k });
  // One floor for every k, so that the values of F compare.
  const { minClusterSize } = wanted;
  for (let pieces = 1; pieces <= k; pieces++) {
    const cut = pieces === k ? wanted : await treeCut(tree, { k: pieces, minClusterSize });
    const which = `The best cut ${cut.optimal ? '' : 'found '}into ${pieces} pieces of at least ${counted(minClusterSize, 'point')}`;
    const news =
      pieces === 1
        ? 'Uncut, F is the mean edge length'
        : `${which} removes ${counted(pieces - 1, 'edge')}, dotted`;
    frames.push({
      caption: pieces === k ? ending(true, news, k) : `${news}.`,
      labels: cut.labels,
      edges: lengths.length,
      cuts: cut.cuts,
      beats: 2,
      reading: { name: 'F', value: cut.objective, at: pieces, axis: 'pieces' },
    });
  }
  return { frames, backend, tree: { from, to, lengths } };
}

async function recordKmeans(script: Script): Promise<Film> {
  let before = dealGroups(script);
  const frames: Frame[] = [
    { caption: `The points are dealt into ${counted(script.k, 'group')}.`, labels: before },
  ];
  // The library reports an iteration at once; its two halves are shown apart.
  const onStep = ({ iteration, centers, labels, objective }: KmeansStep): void => {
    const emptied = new Set(before).size < centers.length / 2;
    const refill = emptied ? ' An empty group takes the point farthest from its centre.' : '';
    const marked = [...labels.keys()].filter((row) => labels[row] !== before[row]);
    const reading = {
      name: 'Sum of d² to the centres',
      value: objective,
      at: iteration + 1,
      axis: 'iteration',
    };
    const moved = script.points.reduce(
      (sum, value, at) => sum + (value - centers[2 * before[at >> 1] + (at % 2)]) ** 2,
      0,
    );
    frames.push(
      {
        caption: `Each centre moves to the centroid of its group.${refill}`,
        labels: before,
        centers,
        reading: { ...reading, value: marked.length > 0 ? moved : objective, at: iteration + 0.5 },
      },
      {
        caption: `Each point joins its nearest centre. That changes the group of ${counted(marked.length, 'point')}, ringed.`,
        labels,
        centers,
        marked,
        reading,
      },
    );
    before = labels;
  };
  const { backend, converged, sizes } = await kmeans(inPlane(script.points), {
    initialLabels: before,
    onStep,
  });
  frames[frames.length - 1].caption = ending(converged, 'No point changes its group', sizes.length);
  return { frames, backend };
}

async function recordMinSum(script: Script): Promise<Film> {
  const frames: Frame[] = [];
  const { backend, converged, sizes } = await minSum(inPlane(script.points), {
    initialLabels: dealGroups(script),
    onStep({ iteration, row, labels, objective }) {
      const reading = { name: 'Sum of d² within groups', value: objective, at: frames.length, axis: 'moves' };
      if (row < 0) {
        frames.push({ caption: `The points are dealt into ${counted(script.k, 'group')}.`, labels, reading });
        return;
      }
      const caption = `Pass ${iteration}: point ${row + 1} moves to the group to which its squared distances sum least.`;
      frames.push({ caption, labels, reading, marked: [row], beats: 0.12 });
    },
  });
  const { labels } = frames[frames.length - 1];
  frames.push({ caption: ending(converged, 'A whole pass moves no point', sizes.length), labels });
  return { frames, backend };
}

const RECORDERS: Record<Algorithm, (script: Script) => Promise<Film>> = {
  forel: recordForel,
  tree: recordTree,
  kmeans: recordKmeans,
  minSum: recordMinSum,
};

export function record(script: Script): Promise<Film> {
  return RECORDERS[script.algorithm](script);
}
