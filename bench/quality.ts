/** How well the clusters match those of a labelled benchmark in Gagolewski's layout: FAMILY/NAME.data.gz, with NAME.labelsN.gz. */
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import {
  adjustedRand,
  type Clustering,
  chooseK,
  cluster,
  gaussianMixture,
  hdbscan,
  kmeans,
  treeCut,
} from '../src/index.ts';
import { table } from './words.ts';

type Method = (points: number[][], k: number) => Promise<Clustering>;

const GIVEN_K: Record<string, Method> = {
  cluster: (points, k) => cluster(points, { k }),
  treeCut: (points, k) => treeCut(points, { k }),
  gaussianMixture: (points, k) => gaussianMixture(points, { k }),
  kmeans: (points, k) => kmeans(points, { k }),
};
const NO_K: Record<string, Method> = {
  cluster: (points) => cluster(points),
  hdbscan: (points) => hdbscan(points),
  chooseK: async (points) => (await chooseK(points)).result,
};

interface Labelled {
  points: number[][];
  labellings: number[][];
  /** Whether it is one of the families of two blobs, which would swamp the others. */
  blobs: boolean;
}

function readNumbers(path: string): number[][] {
  const lines = gunzipSync(readFileSync(path)).toString().trim().split('\n');
  return lines.map((line) => line.trim().split(/\s+/).map(Number));
}

function readSets(folder: string): Labelled[] {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  return files
    .filter((file) => file.endsWith('.data.gz'))
    .map((file) => ({
      points: readNumbers(join(folder, file)),
      labellings: files
        .filter((other) => other.startsWith(file.replace(/data\.gz$/, 'labels')))
        .map((other) => readNumbers(join(folder, other)).flat()),
      blobs: /^[gh]2mg$/.test(basename(dirname(file))),
    }));
}

/** Each set counts by its best labelling. Rows labelled 0 are noise, and are left out. */
async function meanScore(sets: Labelled[], method?: Method): Promise<string> {
  if (!method || sets.length === 0) return '';
  let sum = 0;
  for (const { points, labellings } of sets) {
    let best = -1;
    for (const truth of labellings) {
      const { labels } = await method(
        points,
        truth.reduce((most, label) => Math.max(most, label)),
      );
      best = Math.max(
        best,
        adjustedRand(
          labels.filter((_, row) => truth[row] > 0),
          truth.filter(Boolean),
        ),
      );
    }
    sum += best;
  }
  return (sum / sets.length).toFixed(3);
}

export async function qualityTable(folder: string): Promise<string> {
  const sets = readSets(folder);
  if (sets.length === 0) throw new Error(`${folder} has no NAME.data.gz files`);
  const [blobs, others] = [true, false].map((kind) => sets.filter((set) => set.blobs === kind));
  const rows: string[][] = [];
  for (const name of Object.keys({ ...GIVEN_K, ...NO_K }))
    rows.push([
      `\`${name}\``,
      await meanScore(others, GIVEN_K[name]),
      await meanScore(blobs, GIVEN_K[name]),
      await meanScore(others, NO_K[name]),
    ]);
  return table(
    [
      'Method',
      `${others.length} sets, k given`,
      `${blobs.length} blob sets, k given`,
      `${others.length} sets, no k`,
    ],
    rows,
  );
}
