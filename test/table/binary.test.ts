import { gzipSync } from 'node:zlib';
import { binary, CompressionType, setCompressionCodec, tableFromArrays, tableToIPC } from '@uwdata/flechette';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { compress } from 'lz4js';
import { describe, expect, it } from 'vitest';
import { workbook } from '../../bench/workbook.ts';
import { features, refusal, rewrite, values } from '../support/tables.ts';

const POINTS = [1.5, 2, 3, 4.25];
const COLUMNS = { id: [9007199254740993n, 7n], name: ['=1+1', 'b, c'], a: [1.5, 3], b: [2, 4.25] };
const parquet = new Uint8Array(
  parquetWriteBuffer({ columnData: Object.entries(COLUMNS).map(([name, data]) => ({ name, data })) }),
);
const arrow = (columns, options) => tableToIPC(tableFromArrays(columns, { useBigInt: true }), options);
setCompressionCodec(CompressionType.LZ4_FRAME, {
  encode: (bytes) => Uint8Array.from(compress(bytes)),
  decode: null,
});
const packed = arrow(
  { a: Array(500).fill(1.5), b: Array(500).fill(2) },
  { format: 'file', codec: CompressionType.LZ4_FRAME },
);
const ROWS = [
  ['id', 'name', 'a', 'b'],
  ['9007199254740993', '=1+1', 1.5, 2],
  [7, 'b, c', 3, '4.25'],
];
const book = workbook({ Data: ROWS });

describe.each([
  ['a workbook', book],
  ['Parquet', parquet],
  ['an Arrow file', arrow(COLUMNS, { format: 'file' })],
  ['an Arrow stream', arrow(COLUMNS, { format: 'stream' })],
  ['gzipped Parquet', gzipSync(parquet)],
])('%s', (_, bytes) => {
  it('is read, and comes back as CSV with its text as text', async () => {
    expect(await values(bytes)).toEqual(POINTS);
    expect(String(await rewrite(bytes))).toBe(
      'id,name,a,b,cluster\n9007199254740993,\'=1+1,1.5,2,0\n7,"b, c",3,4.25,1\n',
    );
  });

  it('comes back as Parquet', async () => {
    const file = new Uint8Array(await rewrite(bytes, {}, 'Parquet')).buffer;
    const [first, second] = await parquetReadObjects({ file });
    expect([String(first.id), first.name, first.a, first.cluster, second.cluster]).toEqual([
      '9007199254740993',
      '=1+1',
      1.5,
      0,
      1,
    ]);
  });

  it('is refused when cut short', () =>
    expect(features(bytes.subarray(0, bytes.length >> 1))).rejects.toThrow(refusal('damaged')));
});

it('reads compressed Arrow, and its lists as vectors', async () => {
  expect((await values(packed)).slice(-2)).toEqual([1.5, 2]);
  const lists = arrow({ n: [5, 9, 1], v: [[1.5, 2], null, [3, 4.25]] }, {});
  expect(await features(lists)).toMatchObject({ columns: ['v[0]', 'v[1]'], rows: Int32Array.of(0, 2) });
  const file = new Uint8Array(await rewrite(lists, {}, 'Parquet')).buffer;
  expect((await parquetReadObjects({ file }))[2].v).toEqual([3, 4.25]);
  const bytes = tableToIPC(
    tableFromArrays({ a: [1.5], raw: [Uint8Array.of(1, 255)] }, { types: { raw: binary() } }),
    {},
  );
  expect(String(await rewrite(bytes))).toBe('a,raw,cluster\n1.5,\\x01ff,0\n');
});

it("keeps a Parquet file's schema, and its times to the nanosecond", async () => {
  const schema = [
    { name: 'root', num_children: 2 },
    {
      name: 'at',
      type: 'INT64',
      repetition_type: 'REQUIRED',
      logical_type: { type: 'TIMESTAMP', unit: 'NANOS', isAdjustedToUTC: true },
    },
    { name: 'a', type: 'FLOAT', repetition_type: 'REQUIRED' },
  ];
  const columnData = [
    { name: 'at', data: [1n, 86_400_000_000_000n] },
    { name: 'a', data: [1.5, 3] },
  ];
  const bytes = new Uint8Array(parquetWriteBuffer({ columnData, schema }));
  const again = new Uint8Array(await rewrite(bytes, {}, 'Parquet'));
  expect(parquetMetadata(again.buffer).schema.slice(1, 3)).toMatchObject(schema.slice(1));
  expect(String(await rewrite(again))).toBe(
    'at,a,cluster,cluster_2\n1970-01-01T00:00:00.000000001Z,1.5,0,0\n1970-01-02T00:00:00Z,3,1,1\n',
  );
});

it('returns gzipped text in its own format', async () => {
  expect(String(await rewrite(gzipSync('a;b\r\n1,5;2\r\n')))).toBe('a;b;cluster\r\n1,5;2;0\r\n');
});

describe('a workbook', () => {
  it('may have a title, notes on another sheet, and a row of sums', async () => {
    const rows = [['Survey'], [], ['n', 'a', 'b'], ['p', 1.5, 2], ['q', 3, 4.25], ['Total', 4.5, 6.25]];
    const { points, notes } = await features(workbook({ Notes: [['About']], Data: rows }));
    expect([...points.data]).toEqual(POINTS);
    expect(notes).toContain('Skipped row 6, a row of totals.');
  });

  it('with two tables needs a sheet to be named', async () => {
    const both = workbook({ North: [['a'], [7], [9]], South: ROWS });
    await expect(features(both)).rejects.toThrow(refusal('"North", "South"; keep one (or give --sheet)'));
    expect(await values(both, { sheet: 'south' })).toEqual(POINTS);
  });

  it('has numbers that are never thousands', async () => {
    expect(await values(workbook({ A: [['a'], [986], [7.853], [912], [4.655]] }))).toEqual([
      986, 7.853, 912, 4.655,
    ]);
  });
});

describe('limits', () => {
  const expectTooLarge = (bytes, limit) =>
    expect(features(bytes)).rejects.toThrow(refusal(limit, 'too-large'));

  it('hold for what gzip unpacks to', () =>
    expectTooLarge(Buffer.concat(Array(51).fill(gzipSync(Buffer.alloc(1e7)))), 'bytes when unpacked'));

  it("hold for a workbook's unpacked size and its farthest cell", async () => {
    const claimed = Buffer.from(zipSync(unzipSync(book), { level: 0 }));
    claimed.writeUInt32LE(6e8, claimed.indexOf('PK\x01\x02') + 24);
    await expectTooLarge(claimed, 'bytes when unpacked');
    const files = unzipSync(book);
    const sheet = 'xl/worksheets/sheet0.xml';
    files[sheet] = strToU8(strFromU8(files[sheet]).replace('"D3"', '"XFD1048576"'));
    await expectTooLarge(zipSync(files), 'cells of text');
    files[sheet] = strToU8(strFromU8(files[sheet]).replace('XFD1048576', 'D250001'));
    await expectTooLarge(zipSync(files), '250,000 rows in a sheet');
  });

  it('hold for all sheets together', async () => {
    const files = unzipSync(workbook({ A: ROWS, B: ROWS, C: ROWS }));
    for (const name of Object.keys(files))
      files[name] = strToU8(strFromU8(files[name]).replace('"D3"', '"ALL10000"'));
    await expectTooLarge(zipSync(files), 'cells of text');
  });

  it('hold for the rows of a small Parquet file', () => {
    const columnData = [
      { name: 'a', data: new Int32Array(5_000_001), type: 'INT32', nullable: false, encoding: 'PLAIN' },
    ];
    return expectTooLarge(
      new Uint8Array(parquetWriteBuffer({ columnData, statistics: false })),
      '5,000,000 rows',
    );
  });

  it('hold for what Arrow unpacks to', () => {
    const claimed = Buffer.from(packed);
    claimed.writeUInt32LE(6e8, claimed.indexOf('\x04\x22\x4d\x18') - 8);
    return expectTooLarge(claimed, 'bytes when unpacked');
  });
});

it.each([
  ['%PDF-1.4\n1 0 obj\n', 'a pdf file'],
  [`SQLite format 3\0\x10${'\0'.repeat(99)}`, 'a sqlite file'],
  ['\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0\0', 'such as .xls'],
  [Buffer.from(zipSync({ 'a.csv': strToU8('a\n1\n') })).toString('latin1'), 'a zip file'],
  ['\x80\x04\x95\x10\0\0\0\x01\x02\x03\x8c', 'a Python pickle'],
  ['\x01\x04\x95\x10\0\0\0\x01\x02\x03\x8c', 'binary, of an unknown kind'],
])('names binary file %#', (text, message) =>
  expect(features(Buffer.from(text, 'latin1'))).rejects.toThrow(refusal(message)),
);
