import { expect, test } from 'vitest';
import { outlineOf } from '../../src/table/describe/globe.ts';
import { succeeded, workspace } from '../support/command.ts';
import { csv } from '../support/tables.ts';

const { run, read, write } = workspace();

/** Twenty places astride the 180th meridian, and twenty by Hawaii. */
write(
  'pacific.csv',
  csv('code,lat,lon', 40, (i) => {
    const [north, east] = [(i % 5) / 2, Math.floor((i % 20) / 5)];
    return [
      `0${i}`,
      ...(i < 20 ? [north - 18, [178.5, 179.5, -179.5, -178.5][east]] : [north + 20, east - 159]),
    ];
  }),
);
write('distances.csv', ',ant,bee,cat,dog\nant,0,,,\nbee,0.2,0,,\ncat,1,0.9,0,\ndog,3,2.8,2.5,0\n');

const area = (ring) =>
  ring.slice(1).reduce((sum, [x, y], at) => sum + ring[at][0] * y - x * ring[at][1], 0) / 2;

test('a file alone is clustered, with outlines cut at the meridian, points, and a report over coasts', async () => {
  const args = 'pacific.csv --summary zones.geojson --out points.geojson --report page.html';
  expect((await run(args)).err).toContain('Found 2 clusters by ');
  succeeded(await run(args));
  const [astride, hawaii, center] = JSON.parse(read('zones.geojson')).features;
  expect([astride.geometry.type, hawaii.geometry.type]).toEqual(['MultiPolygon', 'Polygon']);
  expect(astride.geometry.coordinates.map(([ring]) => area(ring))).toEqual([3, 3]);
  expect(astride.properties).toMatchObject({ cluster: 0, size: 20, part: 'outline' });
  expect(Math.abs(center.geometry.coordinates[0])).toBeCloseTo(180, 3);
  expect(JSON.parse(read('points.geojson')).features[20]).toEqual({
    type: 'Feature',
    properties: { code: '020', lat: 20, lon: -159, cluster: 1 },
    geometry: { type: 'Point', coordinates: [-159, 20] },
  });
  expect(read('page.html')).toMatch(/<path class="coast" d="M.{200}/);
});

test('an outline with no area is a point or a line', () => {
  expect(
    outlineOf([
      [5, 6],
      [5, 6],
      [5, 6],
    ]),
  ).toEqual({ type: 'Point', coordinates: [5, 6] });
  expect(
    outlineOf([
      [179, 0],
      [-179, 2],
    ]).type,
  ).toBe('MultiLineString');
  expect(
    outlineOf([
      [1, 1],
      [2, 2],
      [3, 3],
    ]).type,
  ).toBe('LineString');
});

test('limits the zones, and refuses GeoJSON without places or a word that is no method', async () => {
  const { sizes } = JSON.parse(succeeded(await run('kmeans pacific.csv -k 5 --max-cluster-size 8 --json')));
  expect(sizes).toEqual([8, 8, 8, 8, 8]);
  write('plain.csv', 'a,b\n1,2\n3,5\n9,9\n');
  expect(await run('plain.csv --summary none.geojson')).toMatchObject({
    status: 2,
    err: expect.stringContaining('latitude'),
  });
  expect(await run('kmaens plain.csv -k 2')).toMatchObject({
    status: 2,
    err: expect.stringContaining('unknown command'),
  });
});

test('reads a table of distances, draws its dendrogram, and refuses what needs points', async () => {
  const { merges } = JSON.parse(
    succeeded(await run('linkage distances.csv --method complete --height 0.7 --json --report tree.html')),
  );
  expect([merges[2], merges[6], merges[10]]).toEqual([0.2, 1, 3]);
  expect(read('tree.html')).toMatch(/>dog<\/text>.*cut at height 0.70000 of 3/s);
  expect(await run('kmeans distances.csv -k 2')).toMatchObject({
    status: 2,
    err: expect.stringContaining('tree-cut'),
  });
  write('loose.csv', ',c,a,b,note\na,4,0,1,x\nb,3,1,,y\nc,0,4,3,z\nTotal,7,5,4,\n');
  expect(JSON.parse(succeeded(await run('spanning-tree loose.csv'))).lengths).toEqual([1, 3]);
  write('uneven.csv', ',a,b\na,0,1\nb,2,0\n');
  expect((await run('spanning-tree uneven.csv')).err).toContain('1 one way and 2 the other');
});

test('takes the Manhattan metric through to a model and a report', async () => {
  write('grid.csv', 'a,b\n0,0\n1,2\n9,8\n8,9\n');
  const rows = succeeded(
    await run('reference-sets grid.csv -k 2 --metric manhattan --model m.json --report m.html'),
  );
  expect([rows, succeeded(await run('predict m.json grid.csv'))]).toEqual(
    Array(2).fill('a,b,cluster\n0,0,0\n1,2,0\n9,8,1\n8,9,1\n'),
  );
  expect((await run('kmeans grid.csv -k 2 --metric manhattan')).err).toContain('reference-sets');
});

test('the report gives clusters that touch different colours', async () => {
  // Clusters are numbered by first row, so 0 and 7 lie side by side, and would share a colour by their numbers.
  write(
    'strip.csv',
    csv('x,y', 16, (i) => [[0, 20, 40, 60, 80, 100, 120, 1][i % 8], Math.floor(i / 8) / 10]),
  );
  succeeded(
    await run('dbscan strip.csv --radius 0.5 --min-points 1 --scale none --backend cpu --report strip.html'),
  );
  const colours = [...read('strip.html').matchAll(/var\((--cluster-\d)\)[^\n]*?href="#cluster-/g)].map(
    ([, name]) => name,
  );
  expect(colours).toHaveLength(8);
  expect(colours[7]).not.toBe(colours[0]);
});
