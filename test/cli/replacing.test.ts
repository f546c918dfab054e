/** What an output may replace without `--force`. */
import { readFileSync } from 'node:fs';
import { dump } from 'npyjs';
import { describe, expect, it } from 'vitest';
import { isEarlierJson, isEarlierReport } from '../../src/cli/files/replacing.ts';
import { loadInput } from '../../src/cli/input/load.ts';
import { labelsUnder } from '../../src/cli/input/models.ts';
import { keepQuiet } from '../../src/cli/process/messages.ts';
import { isEarlierModel, isEarlierSummary } from '../../src/cli/results/earlier.ts';
import { planRows } from '../../src/cli/results/rows.ts';
import { readTable } from '../../src/table/read.ts';
import { succeeded, workspace } from '../support/command.ts';
import { refusal } from '../support/tables.ts';

const { at, read, write, run } = workspace();
keepQuiet();

const SHOPS = 'Our shops\nname,lat,lon\nAda,50.5,8\nBo,50.6,8.1\nCy,40.5,3\nDi,40.4,3.2\n';
const INPUTS = {
  'shops.csv': SHOPS,
  'bare.csv': '1.5,2\n2,3\n9,9\n8,7\n',
  'commas.csv': 'a;b\n1,5;2\n2;3\n9;9\n8;7\n',
  'again.csv': 'a,b,cluster\n1.5,2,x\n2,3,y\n9,9,x\n8,7,y\n',
  'rows.json': '[{"a":1.5,"b":2},{"a":2,"b":3,"note":"x"},{"a":9,"b":9},{"a":8,"b":7}]',
  'array.npy': new Uint8Array(dump(Float64Array.of(1.5, 2, 2, 3, 9, 9, 8, 7), [4, 2])),
};
for (const [name, content] of Object.entries(INPUTS)) write(name, content);

describe('rows', () => {
  const plan = async (file, out, settings = {}, names = undefined) =>
    planRows(await loadInput(at(file), {}, () => ({})), at(out), settings, names);
  async function save(file, out, values, names = undefined) {
    const chunks = await (await plan(file, out, {}, names))(values);
    write(out, Buffer.concat(Array.from(chunks, (chunk) => Buffer.from(chunk))));
  }

  it.each([
    ['shops.csv', 'csv'],
    ['shops.csv', 'tsv'],
    ['shops.csv', 'geojson'],
    ['bare.csv', 'csv'],
    ['commas.csv', 'csv'],
    ['again.csv', 'csv'],
    ['rows.json', 'json'],
    ['array.npy', 'npy'],
    ['array.npy', 'csv'],
    ['array.npy', 'parquet'],
  ])('of %s as %s replace those of another k or method', async (file, extension) => {
    const out = `${file}.out.${extension}`;
    await save(file, out, Int32Array.of(0, 0, 1, 1));
    await save(file, out, Int32Array.of(0, -1, 1, 2));
    const before = readFileSync(at(out));
    for (const shift of [0, 0.1]) {
      const places = Float64Array.of(0.25, -1, 1e-9, 2, 3, 4, 5, 6 + shift);
      await save(file, out, places, ['pc_1', 'pc_2']);
    }
    expect(readFileSync(at(out))).not.toEqual(before);
  });

  const EARLIER =
    'Our shops\nname,lat,lon,cluster\nAda,50.5,8,0\nBo,50.6,8.1,0\nCy,40.5,3,1\nDi,40.4,3.2,1\n';

  it.each([
    ['notes with a cluster column', 'note,cluster\ncall them,0\n'],
    ['the output of other data', EARLIER.replace('50.5', '51.5')],
    ['an edited cell', EARLIER.replace('Ada', 'Ada (closed)')],
    ['an edited title', EARLIER.replace('Our', 'Checked')],
    ['an added column', EARLIER.replace(/,(cluster|\d)$/gm, '$&,note')],
    ['an added footnote', `${EARLIER}\nAsk Bo about these\n`],
    ['named clusters', EARLIER.replace(/,1$/gm, ',south')],
    ['labels counted from 1', EARLIER.replace(/,0$/gm, ',2')],
    ['a deleted row', EARLIER.replace(/^Bo.*\n/m, '')],
  ])('do not replace %s', async (_, text) => {
    write('mine.csv', text);
    await expect(plan('shops.csv', 'mine.csv')).rejects.toThrow(refusal('--force'));
    await plan('shops.csv', 'mine.csv', { force: true });
  });

  it('may be numbered in any order under a model', async () => {
    write('predicted.csv', EARLIER.replace(/,0$/gm, ',2'));
    await expect(plan('shops.csv', 'predicted.csv', { init: 'model.json' })).resolves.toBeDefined();
  });
});

it('the other outputs are known only while they are unedited and of this input', async () => {
  for (const method of ['dbscan --radius 50km', 'kmeans -k 2']) {
    const outputs = '--json --out o.json --summary s.csv --model m.json --report r.html';
    succeeded(await run(`${method} shops.csv ${outputs} --backend cpu`));
  }
  const edited = (name, from = '', to = '') => Buffer.from(read(name).replace(from, to));
  const tableOf = (text) => readTable(Buffer.from(text));
  const shops = await tableOf(SHOPS);

  expect(isEarlierJson(edited('o.json'), ['./shops.csv'])).toBe(true);
  expect(isEarlierJson(edited('o.json'), ['bare.csv'])).toBe(false);
  expect(isEarlierJson(edited('o.json', /\}\n$/, ',"note":1}\n'), ['shops.csv'])).toBe(false);
  expect(isEarlierJson(edited('o.json', /$/, '{"note":1}\n'), ['shops.csv'])).toBe(false);

  expect(isEarlierReport(edited('r.html'), at('r.html'), at('shops.csv'))).toBe(true);
  expect(isEarlierReport(edited('r.html'), 'r.html', 'old/shops.csv')).toBe(false);
  expect(isEarlierReport(edited('r.html', 'Cluster 0', 'North'), 'r.html', 'shops.csv')).toBe(false);

  expect(isEarlierSummary(edited('s.csv'), shops)).toBe(true);
  expect(isEarlierSummary(edited('s.csv'), await tableOf(INPUTS['again.csv']))).toBe(false);
  for (const [from, to] of [
    [/"[^"]*around[^"]*"/, 'the north'],
    [/^0/m, 'north'],
    [/(?<=.)\n/g, ',1\n'],
    [/$/, 'Ask Bo\n'],
  ])
    expect(isEarlierSummary(edited('s.csv', from, to), shops), String(from)).toBe(false);

  const isModel = (bytes, table) =>
    isEarlierModel(bytes, table, {}, (model, points) => labelsUnder(model, { points }));
  expect(await isModel(edited('m.json'), shops)).toBe(true);
  expect(await isModel(edited('m.json'), await tableOf(`${SHOPS}Ed,40.3,3\n`))).toBe(false);
  expect(await isModel(edited('m.json', '{', '{"names":["north"],'), shops)).toBe(false);
});
