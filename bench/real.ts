/** How well the call with no options finds the classes of real files: NAME.csv.gz or NAME.npy.gz, beside NAME.labels. */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { adjustedRand, cluster, leiden, type Metric } from '../src/index.ts';
import { prepare } from '../src/table/index.ts';
import { runRecipes } from './contestants.ts';
import { table } from './words.ts';

/** Mean indices, by the row of the table that they belong in. */
type Scores = Record<string, number>;

async function scoresOf(folder: string, file: string): Promise<Scores> {
  const { points, metric, rows } = await prepare(readFileSync(join(folder, file)));
  const lines = readFileSync(join(folder, file.replace(/\..*/, '.labels')), 'utf8')
    .trim()
    .split('\n');
  const cells = Array.from(rows, (row) => lines[row].split('\t'));
  const truths = cells[0].map((_, column) => cells.map((row) => row[column]));
  const counts = truths.map((truth) => new Set(truth).size);
  const best = (labels: ArrayLike<number>): number =>
    Math.max(...truths.map((truth) => adjustedRand(labels, truth)));
  const bestWithK = (all: ArrayLike<number>[]): number =>
    Math.max(...all.map((labels, at) => adjustedRand(labels, truths[at])));
  const options = { metric: metric as Metric };
  const { labels } = await cluster(points, options);
  const withK: Int32Array[] = [];
  for (const k of counts) withK.push((await cluster(points, { ...options, k })).labels);
  const recipe = runRecipes(points, { metric, counts, wide: file.includes('.npy') });
  return {
    '`cluster`': best(labels),
    'The usual recipe': recipe ? best(recipe.found) : Number.NaN,
    '`leiden`': best((await leiden(points, options)).labels),
    '`cluster` with k': bestWithK(withK),
    'The usual recipe with k': recipe ? bestWithK(recipe.withK) : Number.NaN,
    '`cluster` against itself with another seed': adjustedRand(
      labels,
      (await cluster(points, { ...options, seed: 1 })).labels,
    ),
  };
}

export function isRealFolder(folder: string): boolean {
  return readdirSync(folder).some((file) => file.endsWith('.labels'));
}

export async function realTable(folder: string): Promise<string> {
  const groups: Scores[][] = [[], []];
  for (const file of readdirSync(folder).filter((each) => /\.(csv|npy)(\.gz)?$/.test(each)))
    groups[Number(file.includes('.npy'))].push(await scoresOf(folder, file));
  const meanOf = (sets: Scores[], row: string): string =>
    (sets.reduce((sum, scores) => sum + scores[row], 0) / sets.length).toFixed(3).replace('NaN', '-');
  return table(
    ['Call', `${groups[0].length} tables`, `${groups[1].length} sets of images and texts`],
    Object.keys(groups.flat()[0]).map((row) => [row, ...groups.map((sets) => meanOf(sets, row))]),
  );
}
