/** Parquet inputs are written, and outputs read, by parquet-wasm, which is Arrow's own code in Rust. */
import * as f from '@uwdata/flechette';
import * as apache from 'apache-arrow';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { parquetMetadata } from 'hyparquet';
import { readParquet, Table, WriterPropertiesBuilder, writeParquet } from 'parquet-wasm/node';
import { describe, expect, it } from 'vitest';
import { workbook } from '../../bench/workbook.ts';
import { readTable } from '../../src/table/read.ts';
import { tableWriter } from '../../src/table/write.ts';
import { features, refusal, rewrite, values } from '../support/tables.ts';

const STORED = { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true };
const X = { columns: ['x'] };

/** Each column is its type and its values. */
function arrow(columns, metadata = {}) {
  const built = Object.entries(columns).map(([name, [type, data]]) => [
    name,
    f.columnFromArray(data, type, STORED),
  ]);
  const table = f.tableFromColumns(built);
  table.schema.metadata = new Map(Object.entries(metadata));
  return f.tableToIPC(table, { format: 'stream' });
}

function parquet(stream, metadata = {}) {
  const properties = new WriterPropertiesBuilder()
    .setMaxRowGroupSize(2)
    .setKeyValueMetadata(new Map(Object.entries(metadata)));
  return writeParquet(Table.fromIPCStream(stream), properties.build());
}

const streamOf = (bytes) => readParquet(bytes).intoIPCStream();
const typesOf = (stream) => apache.tableFromIPC(stream).schema.fields.map(String);
const rowsOf = (stream) => f.tableFromIPC(stream, STORED).toArray();
const x = [f.float64(), [1.5, 9, 2]];

const typed = arrow({
  x,
  small: [f.int8(), [-128, null, 127]],
  byte: [f.uint8(), [255, 0, null]],
  large: [f.uint64(), [2n ** 64n - 1n, 0n, null]],
  account: [f.decimal(38, 2), [123456789012345670012n, -5n, null]],
  opens: [f.timeMicrosecond(), [32_407_000_000n, 1n, null]],
  took: [f.duration(f.TimeUnit.MILLISECOND), [108_000_000n, -1500n, null]],
  seen: [f.timestamp(f.TimeUnit.MICROSECOND, 'Asia/Tokyo'), [new Date(0), new Date(-1), null]],
  born: [f.dateDay(), [new Date('0001-02-03'), null, new Date(0)]],
  plan: [f.dictionary(f.utf8()), ['b', null, 'a']],
  counts: [f.map(f.int32(), f.utf8()), [new Map([[9, 'a']]), new Map(), null]],
  laps: [f.list(f.struct({ time: f.duration(f.TimeUnit.SECOND) })), [[{ time: 61n }], [], null]],
});

describe.each([
  ['Arrow', typed],
  ['Parquet', parquet(typed)],
])('from %s', (_, bytes) => {
  it('every column keeps its type and values in Parquet', async () => {
    const out = streamOf(await rewrite(bytes, X, 'Parquet'));
    expect(typesOf(out)).toEqual([...typesOf(typed), 'cluster: Int32']);
    expect(rowsOf(out)).toEqual(rowsOf(typed).map((row, cluster) => ({ ...row, cluster })));
  });

  it('every value is spelt exactly in CSV', async () => {
    expect(String(await rewrite(bytes, X)).split('\n')).toEqual([
      'x,small,byte,large,account,opens,took,seen,born,plan,counts,laps,cluster',
      '1.5,-128,255,18446744073709551615,1234567890123456700.12,09:00:07,30:00:00,1970-01-01T00:00:00Z,0001-02-03,b,"{""9"":""a""}","[{""time"":""00:01:01""}]",0',
      '9,,0,0,-0.05,00:00:00.000001,-00:00:01.500,1969-12-31T23:59:59.999000Z,,,{},[],1',
      '2,127,,,,,,,1970-01-01,a,,,2',
      '',
    ]);
  });

  it('a decimal is a number, and a time is a feature only when named', async () => {
    const options = { columns: ['account', 'took'], scale: 'none', missing: 'skip' };
    expect(await values(bytes, options)).toEqual([1.2345678901234568e18, 108e6, -0.05, -1500]);
    expect((await features(bytes)).columns.filter((name) => /opens|took/.test(name))).toEqual([]);
  });
});

describe('a Parquet output', () => {
  it("starts with the input's own bytes", async () => {
    const bytes = Buffer.from(parquet(typed));
    const body = bytes.length - 8 - bytes.readUInt32LE(bytes.length - 8);
    expect((await rewrite(bytes, X, 'Parquet')).subarray(0, body)).toEqual(bytes.subarray(0, body));
  });

  it("lists the new column in pandas' and Spark's schemas, and keeps other metadata", async () => {
    const spark = 'org.apache.spark.sql.parquet.row.metadata';
    const metadata = {
      pandas: '{"column_indexes":[{"pandas_type":"int64"}],"columns":[]}',
      [spark]: '{"fields":[]}',
      owner: 'é',
    };
    const bytes = parquet(arrow({ x: [f.float64(), [1.5, null, 2]] }), metadata);
    const out = await rewrite(bytes, X, 'Parquet');
    const found = Object.fromEntries(
      parquetMetadata(out).key_value_metadata.map(({ key, value }) => [key, value]),
    );
    expect(JSON.parse(found.pandas)).toMatchObject({
      column_indexes: [{ pandas_type: 'unicode' }],
      columns: [{ name: 'cluster', numpy_type: 'Int32' }],
    });
    expect(JSON.parse(found[spark]).fields).toMatchObject([{ name: 'cluster', type: 'integer' }]);
    expect(found.owner).toBe('é');
    expect(rowsOf(streamOf(out)).map(({ cluster }) => cluster)).toEqual([0, null, 1]);
  });

  it('has text for a type that Parquet lacks, and plain lists where a fixed one is null', async () => {
    const bytes = arrow({
      x,
      wait: [f.interval(f.IntervalUnit.YEAR_MONTH), [14, 0, null]],
      pair: [f.fixedSizeList(f.float64(), 2), [[1, 2], null, [3, 4]]],
    });
    const out = streamOf(await rewrite(bytes, X, 'Parquet'));
    expect(typesOf(out).slice(1, 3)).toEqual(['wait: Utf8', 'pair: List<Float64>']);
    expect(rowsOf(out)[0]).toMatchObject({ wait: 'P14M0DT0S', pair: Float64Array.of(1, 2) });
  });

  it("keeps a category's levels in their order, used or not", async () => {
    const levels = ['low', 'middle', 'high'];
    const type = new apache.Dictionary(new apache.Utf8(), new apache.Int8(), 0, true);
    const dictionary = apache.vectorFromArray(levels, type.dictionary);
    const risk = apache.makeVector({ type, dictionary, data: Int8Array.of(2, 0) });
    const bytes = apache.tableToIPC(new apache.Table({ x: apache.vectorFromArray([1.5, 9]), risk }));
    const out = apache.tableFromIPC(streamOf(await rewrite(bytes, X, 'Parquet'))).getChild('risk');
    expect([[...out], [...out.data[0].dictionary]]).toEqual([['high', 'low'], levels]);
  });

  it('that cannot be written is refused before there are labels', async () => {
    const day = apache.makeVector({ type: new apache.DateMillisecond(), data: BigInt64Array.of(0n, 1n) });
    const late = apache.tableToIPC(new apache.Table({ day }));
    await expect(tableWriter(await readTable(late), 'Parquet')).rejects.toThrow(
      refusal('"day" cannot be written'),
    );
    const column = f.columnFromArray([1.5]);
    const twice = f.tableToIPC(
      f.tableFromColumns([
        ['a', column],
        ['a', column],
      ]),
      {},
    );
    await expect(tableWriter(await readTable(twice), 'Parquet')).rejects.toThrow(
      refusal('2 columns are named "a"'),
    );
  });
});

it("tells a workbook's times and durations from its dates", async () => {
  const seven = 32_407 / 86_400;
  const files = unzipSync(
    workbook({
      A: [
        ['x', 'opens', 'took', 'seen'],
        [1.5, seven, 1.25, 45352 + seven],
        [9, 0, 0.5, 45353],
      ],
    }),
  );
  const sheet = 'xl/worksheets/sheet0.xml';
  files[sheet] = strToU8(
    strFromU8(files[sheet]).replace(
      /r="([BCD])[23]"/g,
      (place, letter) => `${place} s="${'ABCD'.indexOf(letter)}"`,
    ),
  );
  const formats = [0, 21, 46, 22].map((id) => `<xf numFmtId="${id}"/>`).join('');
  files['xl/styles.xml'] = strToU8(`<styleSheet><cellXfs>${formats}</cellXfs></styleSheet>`);
  const bytes = zipSync(files);
  expect(String(await rewrite(bytes, X))).toBe(
    'x,opens,took,seen,cluster\n1.5,09:00:07,30:00:00,2024-03-01T09:00:07,0\n9,00:00:00,12:00:00,2024-03-02,1\n',
  );
  expect(rowsOf(streamOf(await rewrite(bytes, X, 'Parquet')))[0]).toEqual({
    x: 1.5,
    opens: 32_407_000,
    took: 108_000_000n,
    seen: BigInt(Date.parse('2024-03-01T09:00:07Z')),
    cluster: 0,
  });
});

it('reads an Arrow file whose dictionary follows its rows', async () => {
  const table = f.tableFromArrays({ x: [1.5, 9], plan: ['b', 'a'] });
  const file = Buffer.from(f.tableToIPC(table, { format: 'file' }));
  // The messages are the schema, the dictionary, the rows and the end mark. The footer has the middle two's offsets.
  const [, dictionary, rows, end] = Array.from(
    file.toString('latin1').matchAll(/\xff{4}(?=..\0\0)/gs),
    ({ index }) => index,
  );
  const moved = Buffer.concat([
    file.subarray(0, dictionary),
    file.subarray(rows, end),
    file.subarray(dictionary, rows),
    file.subarray(end),
  ]);
  const entryOf = (offset) => file.indexOf(new Uint8Array(BigInt64Array.of(BigInt(offset)).buffer), end);
  moved.writeUInt32LE(dictionary, entryOf(rows));
  moved.writeUInt32LE(dictionary + end - rows, entryOf(dictionary));
  expect(String(await rewrite(moved, X))).toBe('x,plan,cluster\n1.5,b,0\n9,a,1\n');
});

it('refuses big-endian Arrow by name', () => {
  // A stream of one message: a schema with no fields, whose endianness is 1.
  const message =
    '10000000 0a000c00 04000600 08000000 0c000000 04000100 0c000000 06000800 04000000 08000000 01000000 00000000';
  const bytes = Buffer.from(`ffffffff30000000${message.replaceAll(' ', '')}`, 'hex');
  return expect(features(bytes)).rejects.toThrow(refusal('big-endian'));
});

it.each([
  [undefined, 'haversine'],
  [{ type: 'GeographicCRS' }, 'haversine'],
  [{ type: 'ProjectedCRS', base_crs: { type: 'GeographicCRS' } }, 'euclidean'],
  ['EPSG:27700', 'euclidean'],
])("measures GeoParquet's points in %j as %s", async (crs, metric) => {
  const points = [1, 5, 20].map((at) =>
    Uint8Array.of(1, 1, 0, 0, 0, ...new Uint8Array(Float64Array.of(at, 2 * at).buffer)),
  );
  const geo = JSON.stringify({ columns: { geometry: { encoding: 'WKB', crs } } });
  const stream = arrow({ geometry: [f.binary(), points] }, { geo });
  for (const bytes of [stream, parquet(stream, { geo })]) {
    expect((await features(bytes)).metric).toBe(metric);
    const out = await rewrite(bytes, {}, 'Parquet');
    expect(rowsOf(streamOf(out)).map(({ geometry }) => geometry)).toEqual(points);
    expect(parquetMetadata(out).key_value_metadata).toContainEqual({ key: 'geo', value: geo });
  }
});

describe("Spark's sparse vectors", () => {
  const type = f.struct({
    type: f.int8(),
    size: f.int32(),
    indices: f.list(f.int32()),
    values: f.list(f.float64()),
  });
  const vectors = (size) => [
    { type: 0, size, indices: [0, 2], values: [1.5, 2] },
    { type: 1, size: null, indices: null, values: [4, 5, 6] },
    { type: 0, size, indices: [], values: [] },
  ];
  const DENSE = [1.5, 0, 2, 4, 5, 6, 0, 0, 0];

  it('are read from Parquet and from CSV', async () => {
    expect(await values(parquet(arrow({ v: [type, vectors(3)] })))).toEqual(DENSE);
    expect(await values('v\n"(3,[0,2],[1.5,2.0])"\n"[4.0,5.0,6.0]"\n"(3,[],[])"\n')).toEqual(DENSE);
  });

  it('are refused by name when too wide, or in JSON, unless other columns are named', async () => {
    const wide = parquet(arrow({ x, v: [type, vectors(2 ** 18)] }));
    const json = JSON.stringify(vectors(3).map((v) => ({ v })));
    for (const bytes of [wide, json])
      await expect(features(bytes)).rejects.toThrow(refusal('sparse vectors'));
    expect((await features(wide, X)).columns).toEqual(['x']);
  });
});
