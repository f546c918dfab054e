/** Numbers, vectors and rows as people and programs write them. */
import { encode } from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { createRandom, table } from '../support/data.ts';
import { csv, features, refusal, rewrite, values } from '../support/tables.ts';

const column = (cells: string[], delimiter = ','): string =>
  `n${delimiter}a\n${cells.map((cell) => `p${delimiter}"${cell}"\n`).join('')}`;

describe('text', () => {
  it.each(['Temp (°C)', 'température', 'µg', 'Größe', '人口', 'BMI', 'MZ', 'a+b-c', '~{x~}'])(
    'in UTF-8 keeps the name %s',
    async (name) => expect((await features(`${name},b\n1.5,2\n3,5\n`)).columns).toEqual([name, 'b']),
  );

  it('in an encoding with escapes is refused with the remedy', async () => {
    const bytes = encode('name,a\n東京、大阪、あいうえお,1\n「京都」,5\n', 'iso-2022-jp');
    await expect(features(bytes)).rejects.toThrow(/2022.*save it as UTF-8/);
  });
});

describe('numbers', () => {
  it.each([
    [
      ['$1,200.50', '-$3.00', '$ -', '($7)', '$(2.5)', '8'],
      [1200.5, -3, 0, -7, -2.5, 8],
    ],
    [
      ['$1,200', '$950'],
      [1200, 950],
    ],
    [
      ['USD 5', 'USD 7.5'],
      [5, 7.5],
    ],
    [
      ['10.5%', '-3 %', '0'],
      [10.5, -3, 0],
    ],
    [
      ['(5.81)', '2-', "'4"],
      [-5.81, -2, 4],
    ],
    [
      ['10.1 kg', '7kg', 'NA', '-2 kg'],
      [10.1, 7, -2],
    ],
    [
      ['20 °C', '5 °C'],
      [20, 5],
    ],
    [
      ['986', '7,853', '912', '4,655'],
      [986, 7853, 912, 4655],
    ],
    [
      ['1,234,567', '1,234'],
      [1234567, 1234],
    ],
    [
      ['12,34,567', '1,234'],
      [1234567, 1234],
    ],
    [
      ["1'234", '5'],
      [1234, 5],
    ],
    [
      ['7.853', '4.655', '1.23', '8', '999'],
      [7.853, 4.655, 1.23, 8, 999],
    ],
    [
      ['125', '133.333', '250', '166.667'],
      [125, 133.333, 250, 166.667],
    ],
    [['1.200,50 €', '7 €'], [1200.5, 7], ';'],
    [['986', '7.853', '912', '4.655'], [986, 7853, 912, 4655], ';'],
  ])('reads %j', async (cells, expected, delimiter?) => {
    expect(await values(column(cells, delimiter))).toEqual(expected);
  });

  it.each([
    [['986', '7,853', '912', '1,23', '4,655', '2,100', '3,999'], 'line 5'],
    [['7,853', '4,655', '1,23', '2,100', '3,999'], 'line 4'],
    [['986', '7.853', '912', '4.655'], 'decimals or thousands'],
    [['€1.200', '€3.450'], 'decimals or thousands'],
    [['950', '1.2k', '800'], 'line 3'],
    [['$5', '€7', '$9'], '"€7" stands among numbers in "$"'],
    [['5%', '0.2', '9%'], 'line 3'],
    [[...Array(12).fill('3 kg'), '500 g'], 'line 14'],
  ])('refuses %j', (cells, message) => expect(features(column(cells))).rejects.toThrow(refusal(message)));

  it('in JSON are never thousands', async () => {
    expect(await values('[{"a":986},{"a":7.853},{"a":912},{"a":4.655}]')).toEqual([986, 7.853, 912, 4.655]);
  });

  it('in JSON strings may have decimal commas beside whole ones', async () => {
    expect(await values('[{"a":2},{"a":"1,5"}]')).toEqual([2, 1.5]);
  });

  it('with units in every column still show the delimiter and the header', async () => {
    expect(await values('mass,height\n10 kg,2 m\n12 kg,3 m\n')).toEqual([10, 2, 12, 3]);
    expect(await values('10 kg,2 m\n12 kg,3 m\n')).toEqual([10, 2, 12, 3]);
  });

  it('that are grouped may still be identifiers', async () => {
    expect(
      (await features('id,phone,a\n"1,204",+1 555 010 234,1.5\n"7,530",+1 555 019 876,4\n')).columns,
    ).toEqual(['a']);
  });

  it('are not ranks or ranges', async () => {
    const text = 'deck,stay,a\n1st,1 year,1\n3rd,10+ years,5\n3rd,2 years,2\n';
    expect((await features(text)).columns).toEqual(['a']);
  });

  it("may be Python's Infinity where they are not used", async () => {
    const text = '{"a":1,"r":Infinity}\n{"a":5,"r":-Infinity}\n{"a":2,"r":0.5}\n';
    expect(await values(text, { exclude: ['r'] })).toEqual([1, 5, 2]);
    await expect(features(text)).rejects.toThrow(refusal('"Infinity" is not a finite number'));
  });
});

describe('rows', () => {
  it('are not swallowed by a stray quote', async () => {
    await expect(features('a,note\n1,ok\n2,"fine\n3,ok\n4,5 ft"\n')).rejects.toThrow(refusal('line 3'));
    await expect(features('note,a\nok,1\n"fine,2\nsaid",4\n')).rejects.toThrow(refusal('line 3'));
    expect(await values('a,note\n1,"fine,\nand, so\non"\n4,ok\n')).toEqual([1, 4]);
  });

  const shops = Array.from({ length: 8 }, (_, i) => ['s', 10 + ((7 * i) % 5), 20 + ((3 * i) % 4), 0.5]);
  const sum = (rows, name = 'Итого') => [
    name,
    ...[1, 2].map((c) => rows.reduce((total, row) => total + row[c], 0)),
    0.4,
  ];
  const [north, south] = [shops.slice(0, 4), shops.slice(4)];

  it.each([
    ['last', [...shops, sum(shops)]],
    ['first', [sum(shops, ''), ...shops]],
    ['among the rest', [...north, sum(shops), ...south]],
    ['after each block too', [...north, sum(north), ...south, sum(south), sum(shops)]],
  ])('of sums are known by their values, %s', async (_, rows) => {
    const kept = (await features(csv('shop,a,b,rate', rows.length, (i) => rows[i]))).rows;
    expect(Array.from(kept, (row) => rows[row])).toEqual(shops);
  });

  it('of sparse counts are never taken for sums', async () => {
    const random = createRandom(1);
    const rows = table(500, 300, (_, c) => Math.floor(random() ** (c < 30 ? 3 : 300) * 3));
    expect((await features(rows)).rows).toHaveLength(500);
  });

  it('are kept when only their name or a chance makes them look like sums', async () => {
    expect(await values('brand,a\nShell,5\nEsso,7\nTotal,6\n')).toEqual([5, 7, 6]);
    expect(await values('a\n1\n0\n2\n3\n')).toEqual([1, 0, 2, 3]);
  });
});

describe('vectors', () => {
  it.each(['[A, B]', '[ A\n  B]', '{A,B}', 'array([A, B], dtype=float32)', '(A, B)'])(
    'in cells like %j',
    async (form) => {
      const cell = (a, b) => `"${form.replace('A', a).replace('B', b)}"`;
      const text = `title,n,v\nsome words,70,${cell(1.5, 2)}\nmore,9,\nand more here,500,${cell(3, '425e-2')}\n`;
      expect(await features(text)).toMatchObject({
        columns: ['v[0]', 'v[1]'],
        points: { data: Float64Array.of(1.5, 2, 3, 4.25) },
      });
    },
  );

  it('that NumPy wrapped over many lines keep their rows', async () => {
    const cell = (i) =>
      `"[${Array.from({ length: 30 }, (_, c) => `${i + c / 8}${c % 5 === 4 ? '\n' : ''}`).join(' ')}]"`;
    expect((await features(csv(',n,v', 4, (i) => [i, 7 * i, cell(i)]))).points.dimensions).toBe(30);
  });

  it('that were cut short are refused, and lists of tags are text', async () => {
    await expect(features('n,v\n1,[0.1 0.2 ... 0.9]\n')).rejects.toThrow(refusal('cut short'));
    expect((await features('a,tags\n1.5,"[1, 2]"\n4,"[3, 4, 5]"\n')).columns).toEqual(['a']);
  });

  const lines = ['the', '"', '1990', '#', 'a"b'].map(
    (word, i) => `${word} ${Array.from({ length: 9 }, (_, c) => (i * c + i + 0.5) / 7).join(' ')}`,
  );
  it.each(['', '5 9\n'])('of words are read under the line %j', async (count) => {
    const text = `${count}${lines.join('\n')}\n`;
    expect((await features(text)).points).toMatchObject({ dimensions: 9, data: { length: 45 } });
    expect(String(await rewrite(text))).toBe(count + lines.map((line, i) => `${line} ${i}\n`).join(''));
    if (count) expect(await values(await rewrite(text))).toEqual(await values(text));
  });
});

describe('GeoJSON', () => {
  it.each([
    '{"type":"MultiPoint","coordinates":[[8,52],[9,51]]}',
    '{"type":"Feature","properties":{},"geometry":{"type":"Polygon","coordinates":[[[8,52],[9,51],[8,52]]]}}',
  ])('that is one shape is refused', (text) =>
    expect(features(text)).rejects.toThrow(refusal('only points')),
  );

  const collection = (x, crs = '') =>
    `{"type":"FeatureCollection",${crs}"features":[${[1, 2].map((y) => `{"type":"Feature","geometry":{"type":"Point","coordinates":[${x},${y}]}}`)}]}`;
  const named = (code) => `"crs":{"type":"name","properties":{"name":"urn:ogc:def:crs:EPSG::${code}"}},`;
  it.each([
    [collection(8), 'haversine'],
    [collection(8, named(4326)), 'haversine'],
    [collection(450_000), 'euclidean'],
    [collection(8, named(25832)), 'euclidean'],
  ])('is on the globe only in degrees: case %#', async (text, metric) => {
    const prepared = await features(text);
    expect(prepared.metric).toBe(metric);
    expect(prepared.notes.join().includes('degrees')).toBe(metric === 'haversine');
  });
});
