import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import * as forel from '../src/index.ts';
import * as table from '../src/table/index.ts';
import { expectClose } from './support/backends.ts';
import { blobs } from './support/data.ts';

const PAGES = [
  'README.md',
  ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : [])),
];
const text = (page) => readFileSync(page, 'utf8');

const EXAMPLES = PAGES.flatMap((page) =>
  [...text(page).matchAll(/^```js\n(.*?)^```/gms)].map(([, code], i) => [`${page}, example ${i + 1}`, code]),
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

test.each(EXAMPLES)('%s runs, and prints what its comments say', async (_, code) => {
  const printed = [];
  const imports = code.includes('import ');
  const scope = { ...(imports ? {} : { ...forel, ...GIVEN }), library: { ...forel, ...table } };
  const body = code.replace(/^import (\{.*\}) from 'forel(?:\/table)?';$/gm, 'const $1 = library;');
  const run = new Function('console', ...Object.keys(scope), `return (async () => {${body}})()`);
  await run({ log: (...values) => printed.push(JSON.stringify(values, plain)) }, ...Object.values(scope));

  const promised = [...code.matchAll(/^console\.log\(.*\);(?: \/\/ (.*))?$/gm)].map(([, comment]) => comment);
  expect(printed).toHaveLength(promised.length);
  for (const [i, comment] of promised.entries())
    if (comment) expectClose(numbersIn(printed[i]), numbersIn(comment));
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
