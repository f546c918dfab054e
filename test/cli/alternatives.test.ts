/** What the command shows of `cluster`'s result, and the methods that need only distances. */
import { expect, test } from 'vitest';
import { succeeded, workspace } from '../support/command.ts';
import { createRandom, gaussian, table } from '../support/data.ts';

const { read, write, run } = workspace();
const forel = (line: string) => run(`${line} --backend cpu`);
const json = async (line: string) => JSON.parse(succeeded(await forel(`${line} --json`)));
const writeRows = (name: string, rows: unknown[][]) => write(name, `${rows.join('\n')}\n`);

const random = createRandom(1);
const PAIRS = table(120, 2, (i, c) => [30, 12][c] * (((i % 4) >> c) & 1) + gaussian(random));
const BANDS = table(600, 1, () => 0).map((_, i) => {
  const [along, across] = [10 * gaussian(random), 3.6 * (i % 3) + 0.8 * gaussian(random)];
  return [along + across, along - across];
});
const RINGS = table(
  450,
  2,
  (i, c) => (1 + 2 * (i % 3)) * Math.sin(2.4 * i + (c * Math.PI) / 2) + gaussian(random) / 20,
);
const DIRECTIONS = table(120, 3, (i, c) => 9 * +(i % 3 === c) + gaussian(random));

test.each([
  ['nearest-center', DIRECTIONS, '--metric cosine'],
  ['mixture', BANDS, '--metric euclidean'],
  ['nearest-row', RINGS, '--metric euclidean'],
])('a run whose rule is %s repeats onto its outputs, and by its model', async (name, rows, options) => {
  writeRows(`${name}.csv`, [['a', 'b', 'c'].slice(0, rows[0].length), ...rows]);
  const line = `${name}.csv ${options} --out ${name}-out.csv --summary ${name}-sum.csv --model ${name}.json --report ${name}.html`;
  succeeded(await forel(line));
  expect(JSON.parse(read(`${name}.json`)).rule).toBe(name);
  expect(succeeded(await forel(`predict ${name}.json ${name}.csv`))).toBe(read(`${name}-out.csv`));
  expect(read(`${name}-sum.csv`)).toMatch(/,description,stability\n.*,(1|0\.\d+)\n/);
  expect(read(`${name}.html`)).toMatch(/<th>Stability.*<code>--alternative 1/s);
  succeeded(await forel(`${line} --alternative 1`));
  expect(read(`${name}.html`)).toContain('shown here');
});

test('an alternative is offered before the result, and counts the rows of the file', async () => {
  writeRows('gap.csv', [['a', 'b'], ['NA', 'NA'], ...PAIRS]);
  const { out, err } = await forel('gap.csv --json');
  expect(err).toMatch(
    /--alternative 1 gives \d+ clusters by .*\nFound .* a stability of [\d., ]+ \(1 is best\)\.\n$/,
  );
  const [{ labels }] = JSON.parse(out).alternatives;
  expect([labels.length, labels[0]]).toEqual([121, null]);
  expect((await json('gap.csv --alternative 1')).labels).toEqual(labels);
  expect((await forel('gap.csv --alternative 9')).err).toMatch(/alternative must be at most/);
});

test('cluster, leiden and umap take a table of distances, and any metric', async () => {
  const rows = PAIRS.slice(0, 80);
  const names = rows.map((_, i) => `item${i}`);
  const lengths = rows.map(([x, y], i) => [names[i], ...rows.map(([u, v]) => Math.hypot(x - u, y - v))]);
  writeRows('distances.csv', [['', ...names], ...lengths]);
  const truth = rows.map((_, i) => i % 4);
  expect((await json('distances.csv -k 4 --report distances.html')).labels).toEqual(truth);
  expect(read('distances.html')).toContain('given distances: 4 clusters');
  expect((await json('leiden distances.csv')).labels).toEqual(truth);
  expect((await json('umap distances.csv')).data.flat()).toHaveLength(160);
  const bits = table(80, 40, (i, c) => +(random() < (c % 4 === i % 4 ? 0.9 : 0.03)));
  writeRows('bits.csv', [bits[0].map((_, c) => `has ${c}`), ...bits]);
  for (const metric of ['manhattan', 'hamming', 'jaccard'])
    expect((await json(`leiden bits.csv --metric ${metric}`)).labels).toEqual(truth);
  expect((await json('umap bits.csv --metric jaccard')).data.flat()).toHaveLength(160);
});

test('-k auto names its score', async () => {
  writeRows('pairs.csv', [['a', 'b'], ...PAIRS]);
  const { out, err } = await forel('gaussian-mixture pairs.csv -k auto --max-k 6 --json');
  expect(JSON.parse(out).run.choice).toMatchObject({ k: 4, score: 'bic' });
  expect(err).toContain('Chose k = 4, which has the least BIC');
});
