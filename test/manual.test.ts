import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import * as forel from '../src/index.ts';
import * as table from '../src/table/index.ts';
import { expectClose } from './support/backends.ts';
import { blobs, uniform } from './support/data.ts';

const PAGES = [
  'README.md',
  ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : [])),
];
const text = (page) => readFileSync(page, 'utf8');

const RECIPES = 'docs/apps.md';
const examplesOf = (page) => [...text(page).matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
const EXAMPLES = PAGES.filter((page) => page !== RECIPES).flatMap((page) =>
  examplesOf(page).map((code, i) => [`${page}, example ${i + 1}`, code]),
);

/** What a one-line example may take for granted. */
const points = blobs(90, 2, 5, 12);
const GIVEN = {
  points,
  places: points,
  newPoints: points,
  radius: 5,
  result: await forel.kmeans(points, { k: 5 }),
};

const numbersIn = (words) =>
  (words.replace(/\w+Array/g, '').match(/-?\d+(\.\d+)?(e-?\d+)?/g) ?? []).map(Number);
const plain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);

/** Runs an example with the names of `given` in scope, and gives the arguments of each `console.log`. */
async function run(code, given) {
  const logged = [];
  const scope = { ...given, library: { ...forel, ...table } };
  const body = code.replace(/^import (\{.*\}) from 'forel(?:\/table)?';$/gm, 'const $1 = library;');
  const example = new Function('console', ...Object.keys(scope), `return (async () => {${body}})()`);
  await example({ log: (...values) => logged.push(values) }, ...Object.values(scope));
  return logged;
}

test.each(EXAMPLES)('%s runs, and prints what its comments say', async (_, code) => {
  const logged = await run(code, code.includes('import ') ? {} : { ...forel, ...GIVEN });
  const printed = logged.map((values) => JSON.stringify(values, plain));
  const promised = [...code.matchAll(/^console\.log\(.*\);(?: \/\/ (.*))?$/gm)].map(([, comment]) => comment);
  expect(printed).toHaveLength(promised.length);
  for (const [i, comment] of promised.entries())
    if (comment) expectClose(numbersIn(printed[i]), numbersIn(comment));
});

const [SEGMENTS, TOPICS, ZONES] = examplesOf(RECIPES);
const times = (length, make) => Array.from({ length }, (_, at) => make(at));

test('the recipes for apps are under 15 lines, with no loop', () => {
  for (const code of [SEGMENTS, TOPICS, ZONES]) {
    expect(code.trimEnd().split('\n').length).toBeLessThan(15);
    expect(code).not.toMatch(/\b(for|while) \(|forEach/);
  }
});

test('the recipe for customers gives the segment that its comment shows', async () => {
  const customers = times(60, (at) => ({
    age: (at < 30 ? 25 : 55) + (at % 5),
    income: `$${at < 30 ? 21 + Math.floor(at / 10) : 85 + (at % 7)},${at % 10}00.00`,
    plan: at < 30 ? 'basic' : 'plus',
  }));
  const [[segments]] = await run(SEGMENTS, { customers });
  expect(segments.map(({ size }) => size)).toEqual([30, 30]);
  expect(SEGMENTS).toContain(`description: '${segments[0].description}'`);
  expect(segments[1].description).toContain('plan is always plus');
});

test('the recipe for embeddings puts a new article among those of its topic', async () => {
  const subjects = ['bread', 'violin', 'comet'];
  const [article, ...articles] = uniform(91, 16).map((noise, at) => ({
    title: `Note ${at} on the ${subjects[at % 3]}`,
    embedding: Array.from(noise, (value, c) => Number(c === at % 3) + value / 20),
  }));
  const [[map, [x, y], words]] = await run(TOPICS, { articles, article });
  expect(words).toEqual(['bread']);
  const lengths = articles.map((_, at) => Math.hypot(map[2 * at] - x, map[2 * at + 1] - y));
  expect(articles[lengths.indexOf(Math.min(...lengths))].title).toContain('bread');
});

test('the recipe for GeoJSON outlines and names each town, and leaves out a lone shop', async () => {
  const shop = (town, coordinates) => ({
    type: 'Feature',
    properties: { town },
    geometry: { type: 'Point', coordinates },
  });
  const grid = (town, x, y) =>
    times(9, (at) => shop(town, [x + (at % 3) / 1000, y + Math.floor(at / 3) / 1000]));
  const features = [
    ...grid('Leeds', -1.55, 53.8),
    ...grid('York', -1.08, 53.96),
    shop('Hull', [-0.33, 53.74]),
  ];
  const [[zones]] = await run(ZONES, { shops: { type: 'FeatureCollection', features } });
  expect(zones.features.map(({ properties }) => properties)).toEqual([
    { size: 9, description: 'town is always Leeds; around 53.80, −1.55' },
    { size: 9, description: 'town is always York; around 53.96, −1.08' },
  ]);
  expect(zones.features[0].geometry).toEqual({
    type: 'Polygon',
    coordinates: [expect.arrayContaining([[-1.55, 53.8]])],
  });
});

const anchorsOf = (page) =>
  [...text(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const broken = [...text(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(
    ([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});
