import { describe, expect, it } from 'vitest';
import { features, refusal, rewrite, values } from '../support/tables.ts';

describe('reading', () => {
  it.each([
    ['commas', 'x,y\n1.5,2\n3,4.25\n'],
    ['no last newline', 'x,y\n1.5,2\n3,4.25'],
    ['mixed line ends', 'x,y\r\n1.5,2\n3,"4.25"\r\n'],
    ['old Mac line ends', 'x,y\r1.5,2\r3,4.25\r'],
    ['tabs', 'x\ty\n1.5\t2\n3\t4.25\n'],
    ['decimal commas', 'x, mm;y, mm\n1,5;2,0\n3,0;4,25\n'],
    ['quoted decimal commas', 'x,y\n"1,5",2\n3,"4,25"\n'],
    ['padding and blank lines', '\n x , y \n\n 1.5 , 2\n3,4.25 \n\n'],
    ['exponents and signs', 'x,y\n15e-1,+2\n3.,.425E1\n'],
    ['no header', '1.5,2\n3,4.25\n'],
  ])('takes %s', async (_, text) => {
    expect(await values(text)).toEqual([1.5, 2, 3, 4.25]);
  });

  it.each([
    ['', 'no rows'],
    ['x,y\n', 'no rows'],
    ['x,y\n1,2\n3\n', 'line 3 has 1 cell'],
    ['x,y\n1,2\n3,"4\n5,6\n', 'line 3 has a quoted cell'],
    ['2019,2020\n1,2\n3,4\n', '--header or --no-header'],
    ['note,x\n"two\nlines",1\nb,oops\nc,3\n', 'line 4, column "x": "oops"'],
    ['x,y\n1,low\n2,low\n3,low\n4,0.5\n5,0.7\n', 'line 2, column "y": "low"'],
    ['x\n1\n0x1F\n3\n', '"0x1F"'],
    ['x\n1\n1e999\n3\n', '"1e999"'],
    ['x;y\n1,234;5\n2,500;6\n', '--decimal'],
    ['name\nAda\nBo\n', 'no measured numeric column'],
    ['x,y\n1,\n,2\n', 'every row has a missing value'],
  ])('refuses %j', async (text, message) => {
    await expect(features(text)).rejects.toThrow(refusal(message));
  });

  it('lets options settle an ambiguous file', async () => {
    expect(await values('x;y\n1,234;5\n2,500;6\n', { decimal: ',' })).toEqual([1.234, 5, 2.5, 6]);
    expect((await features('2019,2020\n1,2\n', { header: true })).rows).toHaveLength(1);
    expect((await features('2019,2020\n1,2\n', { header: false })).rows).toHaveLength(2);
  });
});

describe('columns', () => {
  const rows = Array.from(
    { length: 12 },
    (_, i) => `${i + 1},00${i * 7},${i * i},${i ? `A${i}` : '0E8'},2024-01-${i + 10},7,,${i % 5},${i % 3}`,
  );
  const survey = ['n,area,userId,code,day,wave,spare,x,y', ...rows].join('\n');

  it('uses the measured ones, and says why it left the others out', async () => {
    expect((await features(survey)).notes).toEqual([
      'Using "x", "y".',
      'Left out "n" (row number); "area", "userId" (identifier); "code", "day" (text); "wave" (constant); "spare" (empty).',
    ]);
  });

  it('leaves out dates and codes that are written as numbers', async () => {
    const text =
      'PLZ,shop_id,day,timestamp,year,x\n10115,7.0,20240131,1700000000.5,2023,1\n80331,9.0,20240201,1700000900,2024,5\n';
    expect((await features(text)).notes).toEqual([
      'Using "x".',
      'Left out "PLZ", "shop_id" (identifier); "day", "timestamp", "year" (date).',
    ]);
  });

  it('follows lists, in their order and in any letter case', async () => {
    expect((await features(survey, { columns: ['Y', 'n'] })).columns).toEqual(['y', 'n']);
    expect((await features(survey, { exclude: ['x'] })).columns).toEqual(['y']);
    await expect(features(survey, { exclude: ['z'] })).rejects.toThrow(refusal('no column "z"'));
    await expect(features(survey, { columns: ['x', 'X'] })).rejects.toThrow(refusal('listed twice'));
    await expect(features('x,x\n1,2\n', { columns: ['x'] })).rejects.toThrow(
      refusal('2 columns are named "x"'),
    );
  });

  it('keeps constants where they change angles, or are all there is', async () => {
    expect(await values('x,y\n1,0\n1,5\n', { metric: 'cosine' })).toEqual([1, 0, 1, 5]);
    expect(await values('x,y\n1,2\n1,2\n')).toEqual([1, 2, 1, 2]);
  });

  it('finds latitude and longitude by name', async () => {
    const text = 'Lng,height,start_lat\n100,5,10\n-120,6,20\n';
    const metric = 'haversine';
    expect(await values(text, { metric })).toEqual([10, 100, 20, -120]);
    expect(await values(text, { metric, columns: ['Lng', 'start_lat'] })).toEqual([10, 100, 20, -120]);
    expect(await values('a,b\n1,2\n', { metric, columns: ['b', 'a'] })).toEqual([2, 1]);
    await expect(features('a,b,c\n1,2,3\n', { metric })).rejects.toThrow(refusal('--columns'));
    await expect(features(text, { metric, scale: 'standard' })).rejects.toThrow(refusal('degrees'));
  });

  it('takes weights out of the features, and skips a row that lacks one', async () => {
    const { columns, weights, rows } = await features('x,w\n1,2\n5,NA\n9,4\n', { weights: 'w' });
    expect({ columns, weights, rows }).toEqual({
      columns: ['x'],
      weights: Float64Array.of(2, 4),
      rows: Int32Array.of(0, 2),
    });
  });
});

describe('scaling', () => {
  const unequal = 'a,b\n0,0\n2,22\n';

  it('standardises past a ratio of ten, and says so', async () => {
    expect(await values(unequal)).toEqual([-1, -1, 1, 1]);
    expect((await features(unequal)).notes.join()).toContain('Standardised');
    expect(await values('a,b\n0,0\n2,20\n')).toEqual([0, 0, 2, 20]);
    expect(await values('x,y\n0,0\n2,20\n', { scale: 'standard' })).toEqual([-1, -1, 1, 1]);
  });

  it.each([{ scale: 'none' }, { metric: 'cosine' }])('keeps the units given %j', async (options) => {
    expect(await values('a,b\n1,0\n2,22\n', options)).toEqual([1, 0, 2, 22]);
  });

  it('tells a constant column from a tiny one', async () => {
    const text = 'a,b\n0.1,1e-12\n0.1,2e-12\n0.1,3e-12\n';
    expect((await features(text)).columns).toEqual(['b']);
    expect((await features(text, { columns: ['a', 'b'] })).recipe.scaling).toBeUndefined();
    const edge = Math.sqrt(1.5);
    expect(await values(text, { columns: ['a', 'b'], scale: 'standard' })).toEqual(
      [0, -edge, 0, 0, 0, edge].map((value) => expect.closeTo(value, 12)),
    );
  });

  it('survives the ends of the number range', async () => {
    expect(await values('a,b\n-1e308,1e-300\n1e308,-1e-300\n')).toEqual([-1, 1, 1, -1]);
  });
});

describe('writing', () => {
  it('returns a spreadsheet export as it was typed', async () => {
    const text = '\uFEFFid;x\r\n007;3,5\r\n008; \r\n';
    expect(await values(text)).toEqual([3.5]);
    expect((await features(text)).notes).toContain('Skipped 1 of 2 rows that have no values.');
    expect(String(await rewrite(text))).toBe('\uFEFFid;x;cluster\r\n007;3,5;0\r\n008; ;\r\n');
  });

  it('keeps quotes, padding, blank lines and the last line as they were', async () => {
    expect(String(await rewrite('\uFEFF"x",name\n 1.50 ,"a ""b"",\r\nc"\r\n\n2,=Ёж🐟\n0E8,"z"'))).toBe(
      '\uFEFF"x",name,cluster\n 1.50 ,"a ""b"",\r\nc",0\r\n\n2,=Ёж🐟,1\n0E8,"z",2',
    );
  });

  it('neither overwrites an earlier result nor clusters by it', async () => {
    const text = 'x,Cluster,cluster_2\n1,0,1\n5,1,0\n';
    expect((await features(text)).columns).toEqual(['x']);
    expect(String(await rewrite(text))).toBe('x,Cluster,cluster_2,cluster_3\n1,0,1,0\n5,1,0,1\n');
  });

  it('keeps a closing row of totals, without clustering it', async () => {
    const text = 'shop,x\na,1\nb,5\nTotal,6\n';
    expect((await features(text)).notes).toContain('Skipped line 4, a row of totals.');
    expect(String(await rewrite(text))).toBe('shop,x,cluster\na,1,0\nb,5,1\nTotal,6,\n');
    expect(await values('brand,x\nTotal,1\nb,5\nTotal,6\n')).toEqual([1, 5, 6]);
  });

  it('adds no header to a file that has none', async () => {
    expect(String(await rewrite('1.5,2\n3,4\n'))).toBe('1.5,2,0\n3,4,1\n');
  });
});
