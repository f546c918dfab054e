/** Lengths, descriptions and the care of existing files, in the built command. */
import { gzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { workbook } from '../../bench/workbook.ts';
import { succeeded, workspace } from '../support/command.ts';
import { csv } from '../support/tables.ts';

const { read, list, write, run } = workspace();
const forel = (line: string) => run(`${line} --backend cpu`);
const output = async (line: string) => succeeded(await forel(line));
const json = async (line: string) => JSON.parse(await output(`${line} --json`));
const refused = (message: RegExp) => ({ status: 2, out: '', err: expect.stringMatching(message) });

const wobble = (i: number): number => ((i * 7) % 10) / 10;
const THREE = Array.from({ length: 30 }, (_, i) => i % 3);
write(
  'towns.csv',
  csv('lon,lat', 30, (i) => [8 + (i % 3) + wobble(i) / 50, 52 + wobble(i + 3) / 50]),
);
write(
  'people.csv',
  csv('age,income,plan,left', 30, (i) => [
    30 + 15 * (i % 3) + wobble(i),
    `$${4e4 + 1e4 * (i % 3) + 99 * wobble(i)}`,
    ['=A', 'B', 'C'][i % 3],
    i % 6 ? 'no' : 'yes',
  ]),
);

describe('lengths', () => {
  it.each([
    'dbscan --radius 10km',
    'forel --radius 6MI',
    'linkage --height 30km',
    'dbscan --metric haversine --radius 1e4',
  ])('between places: %s', async (line) => expect((await json(`${line} towns.csv`)).labels).toEqual(THREE));

  it("leave centres in the order of the file's columns", async () => {
    const { centers, run } = await json('kmeans towns.csv -k 3');
    expect(run).toMatchObject({ metric: 'haversine', columns: ['lon', 'lat'] });
    expect(centers.slice(0, 2).map(Math.round)).toEqual([8, 52]);
  });

  it.each(['2sd', '2 --scale standard', '2000 --scale none'])(
    'in scaled columns: --height %s',
    async (height) => {
      expect((await json(`linkage people.csv --height ${height}`)).labels).toEqual(THREE);
    },
  );

  it.each([
    ['linkage people.csv --height 6', /--scale none.*--scale standard/],
    ['dbscan towns.csv --radius 0.1', /0.1km.*--metric euclidean/],
    ['dbscan people.csv --radius 1km', /needs places/],
    ['dbscan towns.csv --radius 1sd', /needs scaled columns/],
    ['dbscan towns.csv --radius 1au', /one of the units/],
  ])('are refused in %s', async (line, message) => expect(await forel(line)).toEqual(refused(message)));
});

it('describes each cluster, and profiles the columns that it did not use', async () => {
  await output(
    'kmeans people.csv -k 3 --categories --exclude left --summary people.sum --report people.html',
  );
  const [first] = Papa.parse(read('people.sum'), { header: true, dynamicTyping: true }).data;
  expect(first).toMatchObject({ 'plan==A': 1, 'plan=B': 0, 'left=yes': 0.5 });
  expect(first.description).toMatch(/^plan is always =A; low (age \(30\)|income \(\$40,0\d\d\))/);
  expect(read('people.html')).toMatch(/<h3>left<\/h3>.*Cluster 0<td>50\.0%<td style[^>]*>50\.0%/s);
});

it('says when a model holds rows, and predicts noise and lengths from it', async () => {
  expect((await forel('hdbscan towns.csv --model rows.json')).err).toContain(
    "holds the features of this file's rows",
  );
  expect((await forel('kmeans towns.csv -k 3 --model centres.json')).err).not.toContain('holds');
  write('new.csv', 'lat,lon\n52.01,9.01\n,\n-30,100\n');
  const { labels, lengths } = await json('predict rows.json new.csv');
  expect(labels).toEqual([1, null, -1]);
  expect([lengths[0] < 2000, lengths[1], lengths[2] > 1e7]).toEqual([true, null, true]);
});

describe('outputs', () => {
  const DATA = 'a\n1.5\n2\n9\n';
  write('a.csv', DATA);
  write('bare.csv', '1.5,2\n2,3\n9,9\n');

  it.each(['--summary', '--report', '--model', '--out', '--json --out'])(
    '%s replaces only its own kind',
    async (flag) => {
      const name = flag.replace(/\W/g, '');
      write(name, DATA);
      expect(await forel(`kmeans a.csv -k 2 ${flag} ${name}`)).toEqual(refused(/would replace.*--force/));
      expect(read(name)).toBe(DATA);
      await output(`kmeans a.csv -k 2 ${flag} ${name} --force`);
      const forced = read(name);
      await output(`kmeans a.csv -k 3 ${flag} ${name}`);
      expect(read(name)).not.toBe(forced);
    },
  );

  it('replace an empty file, and rows without names only if they are the input’s', async () => {
    write('bare-out.csv', '');
    for (const k of [2, 3]) await output(`kmeans bare.csv -k ${k} --out bare-out.csv`);
    write('other.csv', '1.5,2,0\n2,4,0\n9,9,1\n');
    expect(await forel('kmeans bare.csv -k 2 --out other.csv')).toEqual(refused(/would replace/));
    expect(await forel('kmeans a.csv -k 2 --out a.csv --force')).toEqual(refused(/overwrite the input/));
  });

  it.each([
    '--out x.xlsx',
    '--out x.json',
    '--out x.csv.gz',
    '--json --out x.csv',
    '--summary x.html',
    '--report x.pdf',
  ])('%s is refused for its extension', async (flag) =>
    expect(await forel(`kmeans a.csv -k 2 ${flag}`)).toEqual(refused(/is named as/)),
  );

  it('are written as their extension says', async () => {
    await output('kmeans a.csv -k 2 --out a.tsv');
    expect(read('a.tsv')).toBe('a\tcluster\n1.5\t0\n2\t0\n9\t1\n');
    write('book.xlsx', workbook({ A: [['a'], [1.5], [2], [9]] }));
    write('packed.csv.gz', gzipSync(DATA));
    await output('kmeans book.xlsx -k 2 --out rows.parquet');
    await output('kmeans book.xlsx packed.csv.gz rows.parquet -k 2 --out-dir all');
    expect(list('all')).toEqual(['book.csv', 'packed.csv', 'rows.csv']);
    expect(read('all/book.csv')).toBe(read('all/packed.csv'));
  });
});
