/** What the call with no options makes of a table. Row i is in group i mod k. */
import { describe, expect, it } from 'vitest';
import { adjustedRand, chooseK, kmeans, loadModel, predict, saveModel } from '../../src/index.ts';
import { createRandom, gaussian } from '../support/data.ts';
import { csv, features, refusal, values } from '../support/tables.ts';

const random = createRandom(3);
const around = (mean, deviation = 1) => Number((mean + deviation * gaussian(random)).toFixed(4));
const names = (stem, count) => Array.from({ length: count }, (_, c) => stem + c).join();
const direction = (i) => Array.from({ length: 12 }, (_, c) => around(c % 3 === i % 3 ? 0.5 : 0, 0.02));

async function expectGroups(text, k, options = {}) {
  const prepared = await features(text, options);
  const { labels } = await kmeans(prepared.points, { k, metric: prepared.metric });
  expect(
    adjustedRand(
      labels,
      prepared.rows.map((row) => row % k),
    ),
  ).toBeGreaterThan(0.95);
  return prepared;
}

describe('columns of one kind keep their proportions', () => {
  it.each(['x,y', 'pos_x,pos_y', 'Easting,Northing', 'band 1,band 2'])('%s', async (header) => {
    const { recipe } = await expectGroups(
      csv(header, 90, (i) => [around(500 * (i % 3), 9), around(0, 9)]),
      3,
    );
    expect(recipe.scaling).toBeUndefined();
  });

  it('beside another measurement too', async () => {
    const { recipe } = await features(
      csv('x,y,price', 90, (i) => [500 * (i % 3), around(0), around(9e4, 3e4)]),
    );
    const [x, y, price] = recipe.scaling.map(({ unit }) => unit);
    expect([x === y, x === price]).toEqual([true, false]);
  });

  it.each(['', names('', 6), 'V1,V2,V3,V4,V5,V6'])(
    'under the names %j, unless one is far wider than most',
    async (header) => {
      const scalingOf = async (deviations) =>
        (
          await features(
            csv(header, 50, () => deviations.map((each) => around(0, each))),
            { header: header !== '' },
          )
        ).recipe.scaling;
      expect(await scalingOf([5, 4, 6, 5, 0.01, 0.1])).toBeUndefined();
      expect(await scalingOf([5, 4, 6, 5, 900, 1])).toHaveLength(6);
    },
  );
});

describe('a vector', () => {
  it.each([
    [
      'in a field',
      Array.from({ length: 60 }, (_, i) => ({ tokens: around(200, 90), v: Float32Array.from(direction(i)) })),
    ],
    ['in numbered columns', csv(`tokens,${names('e', 12)}`, 60, (i) => [around(200, 90), ...direction(i)])],
  ])('%s is the point, and goes by cosine at unit length', async (_, input) => {
    expect(await expectGroups(input, 3)).toMatchObject({ metric: 'cosine', columns: { length: 12 } });
    expect(await features(input, { flat: true })).toMatchObject({
      metric: 'euclidean',
      recipe: { scaling: undefined },
    });
  });

  it('of other lengths is Euclidean, and is never filled', async () => {
    const prepared = await features([{ v: [3, 900] }, { v: [4, null] }, { v: [5, 100] }]);
    expect(prepared).toMatchObject({
      metric: 'euclidean',
      points: { data: Float64Array.of(3, 900, 5, 100) },
    });
  });

  it('of zeros has no direction, and is skipped', async () => {
    expect([...(await features([{ v: [0.6, 0.8] }, { v: [0, 0] }, { v: [1, 0] }])).rows]).toEqual([0, 2]);
  });
});

describe('places', () => {
  const towns = 'name,Lng,Lat\na,8,52\nb,,51\nc,10,53\n';

  it('are on the globe, latitude first, and are never filled', async () => {
    expect(await features(towns)).toMatchObject({
      metric: 'haversine',
      columns: ['Lng', 'Lat'],
      points: { data: Float64Array.of(52, 8, 53, 10) },
    });
  });

  it.each([{ flat: true }, { metric: 'euclidean' }])('are unscaled degrees given %j', async (options) => {
    expect(await values('lon,lat\n8,52\n90,52.1\n', options)).toEqual([8, 52, 90, 52.1]);
  });

  it.each([
    ['X,Y\n8,52\n9,51\n', 'Took "Y" as latitude and "X" as longitude; --columns X,Y swaps them.'],
    ['a,b\n120,30\n121,31\n', 'Took "b" as latitude'],
    ['a,b\n8,52\n9,51\n', 'Took "a" as latitude'],
  ])('say which column of %j was taken for which', async (text, note) => {
    expect((await features(text, { metric: 'haversine' })).notes.join()).toContain(note);
  });
});

describe('measurements', () => {
  const two = (i) => [around(10 + 9 * (i % 2)), around(20 + 8 * (i % 2))];

  it.each([
    ['1', '0.9999999999999999', '1.0000000000000002'],
    ['1', '0.99999994', '1.0000001'],
    ['0', '2.220446049250313e-16', '-1.1102230246251565e-16'],
  ])('that differ by rounding alone, as %s, %s and %s do, are a constant', async (...cells) => {
    const text = csv('a,b,share', 60, (i) => [...two(i), cells[i % 3]]);
    expect((await expectGroups(text, 2)).columns).toEqual(['a', 'b']);
    await expectGroups(text, 2, { columns: ['a', 'b', 'share'], scale: 'standard' });
  });

  it.each([1, 1000])('beside rare flags, at a unit of %d, give no clusters of flags', async (unit) => {
    const text = csv('age,pay,vip,staff', 300, (i) => [
      ...two(i).map((x, c) => x * unit ** c),
      +(i % 47 === 0),
      +(i % 31 === 1),
    ]);
    expect((await chooseK((await features(text)).points, { max: 5 })).k).toBe(2);
  });

  it('with a very heavy tail go by their logarithm, zeros included', async () => {
    const spend = (i) => (i === 7 ? 2e5 : i % 20 === 0 ? 0 : Math.exp(around(i % 2 ? 8 : 3.5, 0.5)));
    const { recipe } = await expectGroups(
      csv('spend,visits', 400, (i) => [spend(i), around(10)]),
      2,
    );
    expect(recipe.scaling.map(({ log }) => log > 0)).toEqual([true, false]);
  });

  const gappy = csv('a,b,c,rare', 60, (i) => [
    ...two(i),
    i % 7 ? around(5 + 6 * (i % 2)) : '',
    i % 10 ? '' : around(0),
  ]);
  it('are filled, or left out if mostly empty', async () => {
    expect(await expectGroups(gappy, 2)).toMatchObject({ columns: ['a', 'b', 'c'], rows: { length: 60 } });
    expect([...(await features(gappy, { missing: 'skip' })).rows]).toEqual([10, 20, 30, 40, 50]);
  });

  it('are told from identifiers', async () => {
    const header = ',order_no,Partner_No,students per class,lines of code';
    const text = csv(header, 20, (i) => [
      (i * 7) % 23,
      100 + 3 * i,
      i % 2,
      20 + (i % 7),
      300 + ((i * 17) % 60),
    ]);
    expect((await features(text)).columns).toEqual(['Partner_No', 'students per class', 'lines of code']);
  });

  it('are prepared alike when the default metric is named', async () => {
    const text = csv('age,income', 30, () => [around(40, 9), around(5e4, 9e3)]);
    expect(await features(text, { metric: 'euclidean' })).toEqual(await features(text));
  });
});

describe('categories', () => {
  const plans = csv('spend,plan,region', 90, (i) => [
    around(20),
    ['basic', 'plus', 'None'][i % 3],
    'NSW'[i % 3],
  ]);

  it('are named when left out, and decide when asked for', async () => {
    expect((await features(plans, { exclude: ['region'] })).notes.join()).toContain(
      '"plan" (category); --categories',
    );
    expect((await expectGroups(plans, 3, { categories: true })).columns).toEqual(['spend', 'plan', 'region']);
    await expectGroups(plans, 3, { columns: ['plan'] });
  });

  it('each weigh as much as one measurement', async () => {
    const { points, recipe } = await features(plans, { categories: true });
    const variances = { spend: 0, plan: 0, region: 0 };
    for (const [c, name] of recipe.columns.entries()) {
      const own = points.data.filter((_, at) => at % points.dimensions === c);
      const mean = own.reduce((sum, x) => sum + x) / 90;
      variances[name] += own.reduce((sum, x) => sum + (x - mean) ** 2, 0) / 90;
    }
    expect(Object.values(variances)).toEqual(Array(3).fill(expect.closeTo(1, 9)));
  });
});

describe('a recipe', () => {
  const records = Array.from({ length: 90 }, (_, i) => ({
    plan: ['basic', 'plus', 'max'][i % 3],
    spend: `$${Math.exp(around(3 + 2 * (i % 3), 0.4) + (i ? 0 : 9)).toFixed(2)}`,
    age: i % 11 ? around(30 + 10 * (i % 3)) : null,
  }));

  it('goes into a model, and prepares new rows alike', async () => {
    const { points, recipe } = await features(records, { categories: true });
    const result = await kmeans(points, { k: 3 });
    const model = loadModel(saveModel(result, { recipe }));
    const again = await features(records.slice(0, 12), { recipe: model.recipe });
    expect(again.points.data).toEqual(points.data.slice(0, again.points.data.length));
    expect((await predict(model, again.points)).labels).toEqual(result.labels.slice(0, 12));

    const unseen = await features([{ ...records[4], plan: 'gold' }], { recipe });
    expect(unseen.notes.join()).toContain('has not seen');
    expect((await predict(model, unseen.points)).labels[0]).toBe(result.labels[4]);
    await expect(features([{ ...records[1], spend: '€5' }], { recipe })).rejects.toThrow(
      refusal('was in "$"'),
    );
  });

  it('remembers that a point set off thousands', async () => {
    const { recipe } = await features('n\ta\np\t1.234,5\nq\t7\n');
    expect(await values('n\ta\np\t7.853\n', { recipe })).toEqual([7853]);
  });

  it('knows the width of its array or vector', async () => {
    for (const wrap of [(row) => row, (v) => ({ v })]) {
      const { recipe } = await features(
        [
          [1.5, 2],
          [3, 4],
        ].map(wrap),
      );
      await expect(features([wrap([1, 2, 3])], { recipe })).rejects.toThrow(
        refusal('3 columns, but the model was made from 2'),
      );
    }
  });
});

it.each([
  [[{ a: 1 }, 5], {}, 'record 1 is 5'],
  [[], {}, 'no rows'],
  [7, {}, "a file's text or bytes, an array"],
  [[{ a: 1 }], { colums: ['a'] }, 'no option "colums"'],
  [[{ a: 1 }], { columns: 'a' }, 'array of names'],
  [[{ a: 1 }], { missing: 'drop' }, 'missing'],
  [[{ a: 1 }], { recipe: { columns: ['a'] }, scale: 'none' }, 'cannot go with scale'],
  [[{ a: 1 }], { recipe: { columns: ['a'], readings: [{ fill: '1' }] } }, 'has the fill "1"'],
])('prepare refuses case %#', (input, options, message) =>
  expect(features(input, options)).rejects.toThrow(refusal(message)),
);
