/** The columns and values that an analyst would use, and those that must be left alone. */
import { describe, expect, it } from 'vitest';
import { placesFor } from '../../src/cli/commands/lengths.ts';
import { distances, kmeans, loadModel, saveModel } from '../../src/index.ts';
import { METHODS } from '../../src/methods/catalog/methods.ts';
import { textBeside, topicsOf } from '../../src/table/describe/topics.ts';
import { distanceFeatures } from '../../src/table/prepare/distance-table.ts';
import { selectFeatures } from '../../src/table/prepare/features.ts';
import { readTable } from '../../src/table/read.ts';
import { createRandom, gaussian } from '../support/data.ts';
import { csv, features, refusal, values } from '../support/tables.ts';

const random = createRandom(11);
const around = (mean, deviation = 1) => Number((mean + deviation * gaussian(random)).toFixed(2));
const upTo = (most) => 1 + Math.floor(most * random());
const list = (length, each) => Array.from({ length }, (_, i) => each(i));
const tableOf = (text) => readTable(Buffer.from(text));
const used = async (text, options?) => (await features(text, options)).columns;

async function savedRecipe(text, options?) {
  const { points, recipe } = await features(text, options);
  return loadModel(saveModel(await kmeans(points, { k: 2 }), { recipe })).recipe;
}

describe('codes for no answer', () => {
  /** The `odd` values stand in the first rows. */
  const among = (usual, odd) => csv('b,a', 80, (i) => [around(0), odd[i] ?? usual(i)]);
  const skipped = async (text, options?) =>
    80 - (await features(text, { missing: 'skip', ...options })).rows.length;

  it.each([
    ['heights', () => around(170, 9), [-999]],
    ['incomes', () => around(4e4, 5e3), [-99, -99]],
    ['temperatures', () => around(2, 9), [-99.9, -99.9]],
    ['ages', () => 17 + upTo(70), [999]],
    ['years', () => 1950 + upTo(70), [9999, 9999]],
    ['bearings', () => upTo(360), [999, 999]],
    ['answers', () => upTo(5), [99, 98, 99, -9, -9]],
  ])('are gaps among %s', async (_, usual, odd) => {
    const text = among(usual, odd);
    expect(await skipped(text)).toBe(odd.length);
    expect((await features(text)).notes.join()).toContain(`Took ${odd[0]}`);
    expect(await skipped(text, { keepCodes: true })).toBe(0);
  });

  it.each([
    ['an extreme value', () => around(170, 9), [5000, -1200]],
    ['an old age', () => 17 + upTo(50), [99, 99]],
    ['a high score', () => 89 + upTo(10), [99, 99]],
    ['a dear plan', (i) => [9, 19, 29][i % 3], [99, 99, 999]],
    ['the end of a heavy tail', (i) => (i % 40 === 5 ? 200 : upTo(9)), [999]],
    ['a loss', () => around(0, 400), [-999, -99, -99]],
    ['a frost', () => 5 + upTo(20), [-9]],
    ['a fee', () => 0, [99, 99]],
  ])('are not %s', async (_, usual, odd) => expect(await skipped(among(usual, odd))).toBe(0));

  it('are not a pixel that is seldom lit', async () => {
    const text = csv('p1,p2,p3', 80, (i) => [upTo(255), upTo(255), i < 2 ? 99 : i % 3]);
    expect(await skipped(text)).toBe(0);
  });

  it('leave out a column that has little else', async () => {
    expect(await used(among(() => upTo(9), Array(60).fill(-999)))).toEqual(['b']);
  });

  it('are saved in a model, for its other columns too, and never found anew', async () => {
    const recipe = await savedRecipe(csv('a,b,pay', 40, (i) => [i < 3 ? 99 : upTo(5), upTo(5), upTo(300)]));
    const rowsOf = async (text, given) => [
      ...(await features(text, { recipe: given, missing: 'skip' })).rows,
    ];
    expect(await rowsOf('a,b,pay\n99,1,5\n1,99,5\n1,1,99\n-999,1,5\n', recipe)).toEqual([2, 3]);
    const earlier = { metric: 'euclidean', columns: ['a'], readings: [{ fill: 3 }] };
    expect(
      await rowsOf(
        among(() => upTo(5), [99, 99]),
        earlier,
      ),
    ).toHaveLength(80);
  });
});

describe("a spreadsheet's error", () => {
  it.each(['#DIV/0!', '#VALUE!', '#NAME?', '#ЗНАЧ!', '#NV', 'Err:502'])('%s is a gap', async (cell) => {
    const { points, notes } = await features(`a,b\n1,2\n2,${cell}\n4,4\n`);
    expect([...points.data]).toEqual([1, 2, 2, 3, 4, 4]);
    expect(notes.join()).toContain(`Took "${cell}" for a gap`);
  });

  it('is no level, except to a model that took it for one', async () => {
    const text = csv('plan', 12, (i) => [['a', 'b', '#REF!'][i % 3]]);
    expect(
      (await features(text, { header: true, recipe: await savedRecipe(text, { header: true }) })).rows,
    ).toHaveLength(8);
    const recipe = { columns: ['plan', 'plan'], readings: [{ level: '#REF!' }, { level: 'a' }] };
    expect(await values('plan\n#REF!\na\n', { header: true, recipe })).toEqual([1, 0, 0, 1]);
  });
});

describe('categories', () => {
  const answer = (i) => ['agree', 'unsure', 'disagree'][i % 3];
  const survey = csv('age,q1,q2,class', 30, (i) => [around(40, 9), answer(i), answer(i + 1), answer(i)]);

  it('are used when they outnumber the measurements, but for the target', async () => {
    expect(await used(survey)).toEqual(['age', 'q1', 'q2']);
    expect(await used(survey, { exclude: ['q2'] })).toEqual(['age']);
    expect(await used(survey, { categories: false })).toEqual(['age']);
  });

  it('do not displace a place', async () => {
    const text = csv('lat,lon,a,b,c', 30, (i) => [around(48), around(11), answer(i), answer(i), answer(i)]);
    expect(await features(text)).toMatchObject({ metric: 'haversine', columns: ['lat', 'lon'] });
  });
});

describe('a column', () => {
  const rising = (start, most) => {
    let last = start;
    return () => (last += upTo(most));
  };
  const first = async (name, cell) => (await used(csv(`${name},z`, 100, (i) => [cell(i), around(0)])))[0];

  it.each([
    ['ticket', rising(3, 9)],
    ['account', rising(7_000_000, 900)],
    ['target', () => around(150, 40)],
    ['Outcome', (i) => i % 2],
    ['order date', () => 45_000 + upTo(300)],
  ])('%s is left out', async (name, cell) => expect(await first(name, cell)).toBe('z'));

  it.each([
    ['salary', rising(20_000, 900)],
    ['dose', (i) => 5 * i],
    ['age', (i) => 18 + (i >> 1)],
    ['depth', (i) => i + random()],
    ['sales target', () => upTo(900)],
    ['orders to date', () => upTo(30)],
    ['revenue_to_date', () => 2e4 + upTo(9e4)],
  ])('%s is measured', async (name, cell) => expect(await first(name, cell)).toBe(name));
});

it('a length in metres asks for the places', async () => {
  const table = await tableOf('speed,lat,lon,lat error\n3,48.1,11.5,2\n9,48.2,11.6,7\n');
  const dbscan = METHODS.find(({ name }) => name === 'dbscan');
  const columnsFor = (settings) => selectFeatures(table, placesFor(dbscan, settings, table)).columns;
  expect(columnsFor({ radius: { value: 1, unit: 'km' } })).toEqual(['lat', 'lon']);
  expect(columnsFor({ radius: { value: 1, unit: 'sd' } })).toHaveLength(4);
});

describe('under Jaccard and Hamming', () => {
  it('true and yes are 1, false and no are 0, in new rows too', async () => {
    const text = 'a,b,c\nTrue,yes,FALSE\nFalse,no,FALSE\nTrue,no,FALSE\n';
    const { points, metric, recipe } = await features(text, { metric: 'jaccard' });
    expect([...(await distances(points, { metric })).data.slice(0, 3)]).toEqual([0, 1, 0.5]);
    expect(await values([{ a: false, b: 'Y', c: 1 }], { recipe })).toEqual([0, 1, 1]);
    await expect(features('a,b,c\n1,maybe,0\n', { recipe, header: true })).rejects.toThrow(
      refusal('neither true'),
    );
  });

  it('a gap drops no row', async () => {
    const text = 'a,b,c\n2,1,\n2,,\n,0,1\n3,0,\n';
    expect(await values(text, { metric: 'hamming' })).toEqual([2, 1, 0, 2, 0, 0, 2, 0, 1, 3, 0, 0]);
    expect(await values(text, { metric: 'jaccard' })).toEqual([2, 1, 0, 2, 0, 0, 0, 0, 1, 3, 0, 0]);
  });
});

it.each([
  ['correlation', [0, 3]],
  ['cosine', [0, 2, 3]],
])('rows that have no %s are skipped', async (metric, rows) => {
  expect([...(await features('a,b,c\n1,5,2\n0,0,0\n7,7,7\n9,2,4\n', { metric })).rows]).toEqual(rows);
});

describe('a table of pairs of things', () => {
  const at = [0, 1, 3, 7, 12];
  const apart = (i, j) => Math.abs(at[i] - at[j]);
  const expected = [1, 3, 7, 12, 2, 6, 11, 4, 9, 5];
  const square = (cell, labelled) =>
    csv(labelled ? ',a,b,c,d,e' : 'a,b,c,d,e', 5, (i) => [
      ...(labelled ? 'abcde'[i] : ''),
      ...list(5, (j) => cell(i, j)),
    ]);
  const read = async (text) => distanceFeatures(await tableOf(text), {})?.distances.condensed;

  describe.each([true, false])('that is square, with labels: %s', (labelled) => {
    it.each([
      ['distances with a nearly zero diagonal', (i, j) => apart(i, j) || (i - 2) * 3e-8],
      ['similarities', (i, j) => 20 - apart(i, j)],
    ])('holds %s', async (_, cell) => {
      expect([...(await read(square(cell, labelled)))]).toEqual(expected);
      await expect(features(square(cell, labelled))).rejects.toThrow(refusal('not of points'));
      expect(await used(square(cell, labelled), { metric: 'euclidean' })).toHaveLength(5);
    });

    it('is refused if it holds covariances', () =>
      expect(read(square((i, j) => (at[i] + 1) * (at[j] + 1), labelled))).rejects.toThrow(
        refusal('similarities'),
      ));

    it('may hold ordinary points', async () => {
      expect(await read(square(() => around(5), labelled))).toBeUndefined();
    });
  });

  const all = list(25, (n) => [Math.floor(n / 5), n % 5]);
  const pairs = (chosen, name, value = apart) =>
    csv('p,q,v', chosen.length, (n) => [...chosen[n].map(name), value(...chosen[n])]);
  it.each([
    [
      'names',
      pairs(
        all.filter(([i, j]) => i < j),
        (i) => 'abcde'[i],
      ),
    ],
    ['numbers', pairs(all, (i) => i)],
  ])('that lists them by %s is refused', (_, text) =>
    expect(read(text)).rejects.toThrow(refusal('list of pairs')),
  );

  it.each([
    [
      'a grid',
      pairs(
        all,
        (i) => i,
        (i, j) => i * i + j * j,
      ),
    ],
    ['trips', pairs([...all, ...all], (i) => 'abcde'[i])],
  ])('is not %s', async (_, text) => expect(await read(text)).toBeUndefined());
});

it('topic words come from the prose', async () => {
  const texts = [
    'c++ <a href="https://x.org/y">c#</a> &amp; www.site.org/tag',
    'bread&lt;br&gt;[rye](https://b.org/z)',
  ];
  const records = list(20, (i) => ({
    link: `https://site.org/${list(12, () => `p${upTo(1e6)}`).join('/')}`,
    body: `${texts[i % 2]} ${i}`,
    v: [i % 2, around(5)],
  }));
  const table = await tableOf(JSON.stringify(records));
  const prepared = selectFeatures(table);
  const members = [0, 1].map((label) => prepared.rows.filter((row) => row % 2 === label));
  expect(topicsOf(textBeside(table, prepared), prepared.rows, members, []).map(({ words }) => words)).toEqual(
    [
      ['c++', 'c#'],
      ['bread', 'rye'],
    ],
  );
});
