import { describe, expect, test } from 'vitest';
import { umap } from '../../src/index.ts';
import { readRecords } from '../../src/table/fields.ts';
import { prepare } from '../../src/table/index.ts';
import { completed } from '../../src/table/read.ts';
import { addedColumns, writeTable } from '../../src/table/write.ts';
import { succeeded, workspace } from '../support/command.ts';
import { createRandom } from '../support/data.ts';

const { write, read, run } = workspace();

const SUBJECTS = [
  ['how to bake bread', 'how to knead bread', 'how to slice the bread <b>'],
  ['how to tune a violin', 'how to hold the violin', 'how to bow a violin'],
  ['猫が好きです', '猫は寝ています', '猫と遊びます'],
];
const random = createRandom(1);
const RECORDS = Array.from({ length: 90 }, (_, row) => ({
  id: `doc-${row}`,
  title: `${SUBJECTS[row % 3][Math.floor(3 * random())]} ${row}`,
  vector: Array.from({ length: 12 }, (_, c) => Number(c === row % 3) + random() / 10),
}));
const documents = write('documents.jsonl', RECORDS.map((record) => JSON.stringify(record)).join('\n'));

describe('new coordinates', () => {
  test('umap adds the library’s map to each record, and may replace its own earlier output', async () => {
    for (const _ of [1, 2]) succeeded(await run('umap documents.jsonl --out mapped.jsonl'));
    const { points, metric } = await prepare(RECORDS);
    const rows = read('mapped.jsonl')
      .split('\n')
      .map((text) => JSON.parse(text));
    expect(rows.map(({ umap_1, umap_2, ...rest }) => rest)).toEqual(RECORDS);
    expect(rows.flatMap(({ umap_1, umap_2 }) => [umap_1, umap_2])).toEqual([
      ...(await umap(points, { metric })).data,
    ]);
  });

  test('pca keeps a file’s decimal comma, and leaves a skipped row empty', async () => {
    write('comma.csv', 'a;b\n0,5;7\n;\n1,5;7\n');
    expect(succeeded(await run('pca comma.csv --columns a,b --dimensions 1'))).toBe(
      'a;b;pc_1\n0,5;7;-0,5\n;;\n1,5;7;0,5\n',
    );
  });

  test('Parquet takes them as doubles, and JSON has the variances too', async () => {
    write('plain.csv', 'a\n1\n2\n');
    succeeded(await run('pca plain.csv --json --out plain.json'));
    expect(JSON.parse(read('plain.json'))).toMatchObject({ data: [-0.5, 0.5], variances: [0.5] });
    const table = completed(readRecords([{ a: 1 }, { a: 2 }]));
    const added = addedColumns(table, Int32Array.of(0, 1), Float64Array.of(-0.5, 0.5), ['pc_1']);
    write('plain.parquet', Buffer.concat([...(await writeTable(table, added, 'Parquet'))]));
    expect(succeeded(await run('pca plain.parquet --columns a'))).toBe(
      'a,pc_1,pc_1_2\n1,-0.5,-0.5\n2,0.5,0.5\n',
    );
  });
});

test('nearest-neighbors names the rows of the files', async () => {
  write('homes.csv', 'x,name\n1,a\n,b\n9,c\n');
  write('shops.csv', 'x,name\n,a\n10,b\n0,c\n');
  const { indices, lengths } = JSON.parse(
    succeeded(await run('nearest-neighbors homes.csv --to shops.csv --count 1')),
  );
  expect([indices, lengths]).toEqual([
    [2, null, 1],
    [1, null, 1],
  ]);
});

test('clusters of embeddings are described by their words in any language, and drawn on a map', async () => {
  succeeded(await run(`kmeans ${documents} -k 3 --summary topics.csv --report topics.html`));
  const descriptions = read('topics.csv').split('\n').slice(1, 4);
  for (const [at, word] of ['bread', 'violin', '猫'].entries())
    expect(descriptions[at]).toMatch(new RegExp(`,"${word},.*“.*${word}`));
  const page = read('topics.html');
  expect(page).toMatch(/UMAP 1.*principal component 1.*<h2>Topics/s);
  expect(page).not.toMatch(/vector\[\d|<b>/);
});
