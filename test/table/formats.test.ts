import { gzipSync } from 'node:zlib';
import { encode } from 'iconv-lite';
import { dump, parse } from 'npyjs';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/table/limits.ts';
import { readTable } from '../../src/table/read.ts';
import { features, type Options, refusal, rewrite, values } from '../support/tables.ts';

/** A file's text, with what the output adds to it between « and ». */
const given = (marked: string): string => marked.replace(/«.*?»/g, '');
const returned = (marked: string): string => marked.replace(/[«»]/g, '');

const POINTS = [1.5, 2, 3, 4.25];

describe('files as they are saved', () => {
  it.each([
    ['semicolons', 'x;y«;cluster»\n1.5;2«;0»\n3;4.25«;1»\n'],
    ['decimal commas', 'n;x;y«;cluster»\r\na;1,5;2«;0»\r\nb;3;4,25«;1»\r\n'],
    ['tabs', 'n\tx\ty«\tcluster»\nSão Paulo, SP\t1.5\t2«\t0»\nb c\t3\t4.25«\t1»'],
    ['spaces', 'n x y« cluster»\n"a b" 1.5 2« 0»\nc NA 1« NA»\nd  1« NA»\ne 3 4.25« 1»\n'],
    ['aligned spaces', '    x     y « cluster»\n  1.5     2« 0»\n    3  4.25« 1»\n'],
    ['spaces and decimal commas', 'x y« cluster»\n1,5 2« 0»\n3 4,25« 1»\n'],
    ["NumPy's text", '# x y« cluster»\n1.5e+00 2.0e+00« 0»\n3.0e+00 4.25e+00« 1»\n'],
    ["R's row names", '"x" "y"« cluster»\n"a" 1.5 2« 0»\n"b" 3 4.25« 1»\n'],
    ['a title', 'Survey\nx,y«,cluster»\n1.5,2«,0»\n3,4.25«,1»\n'],
    ['a title with a comma', 'Survey, north\n\nx,y«,cluster»\n1.5,2«,0»\n3,4.25«,1»\n'],
    ['a title over semicolons', 'Survey, 2024\nBy: me\nx;y«;cluster»\n1,5;2«;0»\n3;4,25«;1»\n'],
    ['a title over spaces', 'A survey of shops\nx y« cluster»\n1.5 2« 0»\n3 4.25« 1»\n'],
    [
      'a title with empty cells',
      'Survey,,,\nYear,2024,,\n,,,\nn,m,x,y«,cluster»\na,a,1.5,2«,0»\nb,b,3,4.25«,1»\n',
    ],
    ['a title and no header', 'Survey\n1.5,2«,0»\n3,4.25«,1»\n'],
    ["Excel's separator line", 'sep=:\nx:y«:cluster»\n1.5:2«:0»\n3:4.25«:1»\n'],
    ['a separator of two bytes', 'sep=§\nx§y«§cluster»\n1.5§2«§0»\n3§4.25«§1»\n'],
    ['comments and footnotes', '# a, b, c\nx,y«,cluster»\n1.5,2«,0»\n# more\n3,4.25«,1»\n\nSource: us\n'],
    ['no header', 'a,1.5,2«,0»\nb,3,4.25«,1»\n'],
    ['empty rows', '\nx,y«,cluster»\n,«,»\n1.5,2«,0»\n \n\n3,4.25«,1»\n,,,\n'],
    ['padded cells', '"n", "x", "y" «,cluster»\n "a, ""b""" , "1.5", 2«,0»\nc , 3 ,"4.25" «,1»'],
    ['a delimiter after each row', 'x,y«,cluster»\n1.5,2,«0»\n3,4.25,«1»\n'],
    ['a delimiter after the header', 'x,y,«cluster»\n1.5,2«,0»\n3,4.25«,1»\n'],
    ['names in brackets', '[x],[y]«,cluster»\n1.5,2«,0»\n3,4.25«,1»\n'],
  ])('reads and returns %s', async (_, marked) => {
    expect(await values(given(marked))).toEqual(POINTS);
    expect(String(await rewrite(given(marked)))).toBe(returned(marked));
  });

  it('finds names in another letter case', async () => {
    expect(await values('Y,GRÖSSE\n2,1.5\n4.25,3\n', { columns: ['grösse', 'y'] })).toEqual(POINTS);
  });

  it('says which lines it passed over', async () => {
    expect((await features('Survey\n\nx,y\n1,2\n3,4\n\nSource: us\n')).notes.slice(0, 2)).toEqual([
      'Read lines 1 to 2 as a title.',
      'Read line 7 as a footnote.',
    ]);
  });

  it('takes whole numbers as data where they cannot be names', async () => {
    expect(await values('5,9,2\n1,2,3\n')).toEqual([5, 9, 2, 1, 2, 3]);
    expect(await values('5,6\n1,2\n8,9\n')).toEqual([5, 6, 1, 2, 8, 9]);
  });

  it.each([
    'x\n"1,630.5"\n"2,000"\n7\n',
    'n;x\na;1.630,5\nb;2.000\nc;7\n',
    'n;x\na;1\u00A0630,5\nb;2\u00A0000\nc;7\n',
  ])('reads the grouped thousands of %j', async (text) => {
    expect(await values(text)).toEqual([1630.5, 2000, 7]);
  });

  it('reads one column with decimal commas', async () => {
    expect(String(await rewrite('x\n1,5\n2\n3,25\n'))).toBe('x;cluster\n1,5;0\n2;1\n3,25;2\n');
  });

  it.each<[string, string, Options, number[]]>([
    ['x\n1,5\n4,25\n', '--decimal', { decimal: ',' }, [1.5, 4.25]],
    ['n;x\na;1.630\nb;7,5\n', '--decimal', { decimal: ',' }, [1630, 7.5]],
    ['0,1\n0,0\n3,4\n', '--header', { header: true }, [0, 0, 3, 4]],
    ['1.5,high\n2,3\n4,5\n', '--header', { header: true }, [2, 3, 4, 5]],
    ['2024\nx,y\n1.5,2\n3,4.25\n', '--skip', { skip: 1 }, POINTS],
    ['x, mm\n1\n2\n', '--delimiter', { delimiter: ';' }, [1, 2]],
  ])('names the option that settles %j', async (text, flag, options, expected) => {
    await expect(features(text)).rejects.toThrow(refusal(flag));
    expect(await values(text, options)).toEqual(expected);
  });

  it.each([
    ['1.5,2\n3,4,5\n6,7,8\n', 'line 2 has 3 cell'],
    ['x,y\n1,2\n3,4,5\n6,7,8\n9,1,2\n', 'line 3 has 3 cell'],
    ['n,x\na,1\n\nb\nc,3\nd,4\n', 'line 4 has 1 cell'],
    ['x,y\n1.5,oops\n2,3\n4,5\n', 'line 2, column "y": "oops"'],
    ['```csv\nx,y\n1,2\n3,4\n```\n', 'Markdown fence'],
    ['PK\x03\x04\x14\0\0\0', 'workbook'],
  ])('passes over no row of %j', async (text, message) => {
    await expect(features(text)).rejects.toThrow(refusal(message));
  });
});

describe('encodings', () => {
  const marked = 'Stadt;Länge (µm);Höhe«;cluster»\r\nKöln – Süd;1,5;2«;0»\r\n"Zürich\r\n€";3;4,25«;1»';

  it.each([
    ['utf-8', false],
    ['utf-8', true],
    ['utf-16le', true],
    ['utf-16be', true],
    ['utf-32le', true],
    ['utf-32be', true],
    ['windows-1252', false],
  ])('reads and returns %s, mark %s', async (encoding, addBOM) => {
    const bytes = encode(given(marked), encoding, { addBOM });
    expect(await values(bytes)).toEqual(POINTS);
    expect(await rewrite(bytes)).toEqual(encode(returned(marked), encoding, { addBOM }));
  });

  it.each(['utf-8', 'shift_jis', 'gb18030', 'big5', 'koi8-r'])(
    'keeps every byte when wrongly read as %s',
    async (encoding) => {
      const noise = String.fromCharCode(...Array.from({ length: 128 }, (_, i) => 128 + i));
      for (const text of [
        `x,n«,cluster»\n1,@«,0»\n2,@«,1»`,
        '[{"x":1,"n":"@}é]"«,"cluster":0»},{"x":2«,"cluster":1»}]',
      ]) {
        const bytes = (form: string): Buffer => Buffer.from(form.replaceAll('@', noise), 'latin1');
        expect(await rewrite(bytes(given(text)), { encoding })).toEqual(bytes(returned(text)));
      }
    },
  );

  it('takes the encoding from an option', async () => {
    expect((await features(encode('вес,x\n1,2\n3,5\n', 'cp866'), { encoding: 'cp866' })).columns).toEqual([
      'вес',
      'x',
    ]);
    const unmarked = encode('x,y\n1.5,2\n3,4.25\n', 'utf-16le');
    await expect(features(unmarked)).rejects.toThrow(refusal('--encoding'));
    expect(await values(unmarked, { encoding: 'utf-16le' })).toEqual(POINTS);
    await expect(features('x\n1\n', { encoding: 'runes' })).rejects.toThrow(refusal('"runes"'));
  });

  it('reads a long file of UTF-16 in either byte order', async () => {
    const text = `id,name,a\n${'7,"Shop, north",1.5\n'.repeat(20_000)}`;
    for (const encoding of ['utf-16le', 'utf-16be'])
      expect(await values(encode(text, encoding, { addBOM: true }), { columns: ['a'] })).toHaveLength(20_000);
  });

  it('reads UTF-8 after a long opening of ASCII', async () => {
    expect((await values(`x\n${'1.5\n'.repeat(10_000)}−2\n`)).at(-1)).toBe(-2);
  });
});

describe('JSON', () => {
  it.each([
    ['rows', '[[1.50,2«,0»],[null,1«,null»],[3,425e-2«,1»]]'],
    ['rows under names', '[["x","y"«,"cluster"»],[1.5,2«,0»],[3,4.25«,1»]]'],
    [
      "pandas' split form",
      '{"index":[0,1],"data":[[1.5,2«,0»],[3,4.25«,1»]],"columns":["x","y"«,"cluster"»]}',
    ],
    [
      'records',
      '\uFEFF[\r\n {"id": 9007199254740993, "x": 1.50, "y": 2«,"cluster":0» },\r\n {«"cluster":null»},\r\n {"y": "4.25", "x": 3E0, "id": 7, "n": "\\u00e9é"«,"cluster":1»\r\n }\r\n]',
    ],
    [
      'nested fields',
      '{"n":2,"shops":[{"at":{"x":1.5,"y":2},"tags":["a"]«,"cluster":0»},{"at":{"x":3,"y":4.25}«,"cluster":1»}]}',
    ],
    [
      'a vector field',
      '[{"v":[1.5,2]«,"cluster":0»},{"v":null«,"cluster":null»},{"v":[3,4.25]«,"cluster":1»}]',
    ],
    [
      'lines',
      '{"x":1.5,"y":2«,"cluster":0»}\r\n\r\n{"x":NaN,"y":1,"n":"NaN"«,"cluster":null»}\r\n{"x":3,"y":4.25«,"cluster":1»}\r\n',
    ],
    ['lines of rows', '[1.5,2«,0»]\n[3,4.25«,1»]'],
    ['an earlier result', '[{"x":1.5,"y":2,"cluster":{}«,"cluster_2":0»},{"x":3,"y":4.25«,"cluster_2":1»}]'],
  ])('reads and returns %s', async (_, marked) => {
    expect(await values(given(marked), { missing: 'skip' })).toEqual(POINTS);
    expect(String(await rewrite(given(marked), { missing: 'skip' }))).toBe(returned(marked));
  });

  it('chooses and names a vector as one', async () => {
    const text = '[{"v":[1.5,2],"w":7,"pals":[1]},{"v":[3,4.25],"w":9,"pals":[1,2]}]';
    expect(await values(text, { columns: ['V'] })).toEqual(POINTS);
    expect((await features(text, { exclude: ['pals'] })).notes).toEqual([
      'Using "v[]".',
      'Left out "w" (beside a vector).',
    ]);
    expect((await features(text, { columns: ['v[0]'] })).notes).toContain(
      'Took only 1 of the 2 values in "v".',
    );
  });

  it('takes the list that the option names', async () => {
    const text = '{"a":[{"x":9}],"b":[[1.5,2],[3,4.25]]}';
    await expect(features(text)).rejects.toThrow(refusal('--records'));
    expect(await values(text, { records: 'b' })).toEqual(POINTS);
  });

  it('refuses that option for JSON Lines, and lets a batch hold delimited text', async () => {
    await expect(features('{"b":[1,2]}\n{"b":[3,5]}\n', { records: 'b' })).rejects.toThrow(
      refusal('(leave out --records)'),
    );
    expect(await values('x,y\n1.5,2\n3,4.25\n', { records: 'b' })).toEqual(POINTS);
  });

  it.each([
    ['[]', 'no rows'],
    ['// shops\n[{"x":1}]', 'line 1 is not valid JSON'],
    ['[{"x":1},\n{"x":2}', 'line 2 is not valid JSON'],
    ['{"x":1}\n{"x":2}\n{"x":\n', 'line 3 is not valid JSON'],
    ['[{"x":1},{"x":"two"},{"x":3}]', 'line 1, record 2, column "x": "two"'],
    ['{"v":[1,2]}\n{"v":[1]}\n', 'line 2 has 1 value(s) in "v"'],
    ['{"v":[1,2]}\n{"v":"lost"}\n', 'line 2 has no list of numbers'],
    ['[[1,2],\n[3]]', 'line 2 has a row of 1 value'],
    ['[{"x":1},\n5]', 'line 2 has a row that is neither'],
    ['[{"x":1,"x":2},{"x":3}]', '"x" twice'],
    ['['.repeat(200), 'nested too deeply'],
  ])('refuses case %#', async (text, message) => {
    await expect(features(text)).rejects.toThrow(refusal(message));
  });
});

describe('GeoJSON', () => {
  const point = (coordinates: string, rest = ''): string =>
    `{"type":"Feature","geometry":{"type":"Point","coordinates":[${coordinates}]}${rest}}`;
  const collection = (...items: string[]): string =>
    `{"type":"FeatureCollection","features":[${items.join()}]}`;
  const marked = collection(
    point('1.5,2,70', ',"properties":{"size":5,"latitude":8«,"cluster":0»}'),
    point('3,4.250', '«,"properties":{"cluster":1}»'),
    '{"type":"Feature","geometry":null,"properties":{«"cluster":null»}}',
  );

  it('clusters by the points, and puts the label among the properties', async () => {
    expect(await values(given(marked), { metric: 'euclidean' })).toEqual(POINTS);
    expect(await values(given(marked))).toEqual([2, 1.5, 4.25, 3]);
    expect(await values(given(marked), { columns: ['size'] })).toEqual([5]);
    expect(String(await rewrite(given(marked)))).toBe(returned(marked));
  });

  it('reads and returns a text sequence, whose records may span lines', async () => {
    const sequence = [
      point('1.5,2', ',"properties":{"name":"a"«,"cluster":0»}'),
      point('3,\n4.25', ',\n"properties":{«"cluster":1»}\n'),
    ]
      .map((record) => `\x1e${record}\n`)
      .join('');
    expect(await values(given(sequence), { metric: 'euclidean' })).toEqual(POINTS);
    expect(String(await rewrite(given(sequence)))).toBe(returned(sequence));
    await expect(features(`${given(sequence)}\x1e{"type":`)).rejects.toThrow(
      refusal('line 6 is not valid JSON'),
    );
  });

  it('replaces null properties', async () => {
    expect(String(await rewrite(point('1,2', ',"properties":null')))).toBe(
      point('1,2', ',"properties":{"cluster":0}'),
    );
  });

  it('does not stretch a map', async () => {
    expect(await values(collection(point('0,0'), point('50,1')), { metric: 'euclidean' })).toEqual([
      0, 0, 50, 1,
    ]);
  });

  it('refuses other shapes', async () => {
    await expect(features(collection(point('[0,0],[1,1]').replace('Point', 'LineString')))).rejects.toThrow(
      refusal('LineString'),
    );
  });
});

describe('NumPy arrays', () => {
  const npy = (...args: Parameters<typeof dump>): Buffer => Buffer.from(dump(...args));
  const edit = (bytes: Buffer, from: string, to: string): Buffer =>
    Buffer.from(bytes.toString('latin1').replace(from, to), 'latin1');
  const square = npy(Float32Array.from(POINTS), [2, 2]);

  it('reads either order, whole numbers and one dimension', async () => {
    expect(await values(square)).toEqual(POINTS);
    expect(await values(edit(square, 'False', 'True '))).toEqual([1.5, 3, 2, 4.25]);
    expect(await values(npy(BigInt64Array.of(-4n, 9n), [2]))).toEqual([-4, 9]);
  });

  it('returns an array, or CSV, with one more column', async () => {
    const gappy = npy(Float64Array.of(0.1, 2, NaN, 1, 3, 4), [3, 2]);
    expect(parse(new Uint8Array(await rewrite(gappy, { missing: 'skip' })).buffer)).toMatchObject({
      shape: [3, 3],
      data: Float64Array.of(0.1, 2, 0, NaN, 1, NaN, 3, 4, 1),
    });
    expect(String(await rewrite(gappy, { missing: 'skip' }, 'CSV'))).toBe(
      'column 1,column 2,cluster\n0.1,2,0\n,1,\n3,4,1\n',
    );
  });

  it.each([
    [edit(square, '<f4', '>f4'), 'little-endian'],
    [edit(square, '<f4', '<c8'), 'not real numbers'],
    [square.subarray(0, -4), 'its shape needs 4'],
    [npy(new Float32Array(8), [2, 2, 2]), '3 dimensions'],
    [npy(Float64Array.of(1, Infinity), [2]), 'index 1'],
    [npy(BigInt64Array.of(1n, 2n ** 53n + 1n), [2]), '9007199254740993'],
  ])('refuses case %#', async (bytes, message) => {
    await expect(features(bytes)).rejects.toThrow(refusal(message));
  });
});

it.each([
  ['500,000,000 bytes', () => new Uint8Array(LIMITS.bytes + 1)],
  ['5,000,000 rows', () => Buffer.from(`x\n${'1\n'.repeat(LIMITS.rows + 1)}`)],
  ['20,000 columns', () => Buffer.from(`${'1.5,'.repeat(LIMITS.columns)}2\n`)],
  ['20,000 columns', () => Buffer.from(`[[${'1.5,'.repeat(LIMITS.columns)}2]]`)],
  ['25,000,000 cells', () => Buffer.from(`${'1.5,2,3,4,5,6\n'.repeat(200)}${'1\n'.repeat(4_500_000)}`)],
  ['125,000,000 numbers', () => new Uint8Array(dump(new Float32Array(1), [1_000_000, 126]))],
])('refuses a file past %s', async (limit, make) => {
  await expect(readTable(make())).rejects.toThrow(refusal(limit, 'too-large'));
});

describe('rows are counted before the text is decoded', () => {
  const read = (text: string) => readTable(gzipSync(text, { level: 1 }), { encoding: 'runes' });

  it.each([
    ['CSV', 'x\r\n', '1\r\n', ''],
    ['JSON Lines', '', '{}\n', ''],
    ['a JSON list', '{"note":"[\\"","data":[', '[],', ']}'],
  ])('in %s', async (_, start, row, end) => {
    const rows = row.repeat(LIMITS.rows);
    await expect(read(start + rows + row + end)).rejects.toThrow(refusal('5,000,000 rows', 'too-large'));
    await expect(read(start + rows + end)).rejects.toThrow(refusal('"runes"'));
  });

  it('and the lines and inner lists of JSON are no rows', async () => {
    const text = `[{"v":[${'[],\n'.repeat(LIMITS.rows + 2)}]}]`;
    await expect(read(text)).rejects.toThrow(refusal('"runes"'));
  });
});
