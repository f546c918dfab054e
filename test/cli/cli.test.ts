/** The methods, bad input and the browser, in the built command. */
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { expectGone, succeeded, workspace } from '../support/command.ts';

const SAMPLE = resolve('samples/rings.csv');
const { folder, at, read, list, write, script, watchChrome, run, runProcess } = workspace();
const forel = (...args: string[]) => run(args);

/** A program that only records that it was started in Chrome's place. */
function tripwire(name: string): { chrome: string; started(): boolean } {
  const chrome = script(name, ': > "$0.started"\nexit 1');
  return { chrome, started: () => existsSync(`${chrome}.started`) };
}

/** Rows that take the CPU many seconds. */
function longJob(): string {
  const row = (i: number): string =>
    Array.from({ length: 24 }, (_, c) => Math.sin(i * i + c * i).toFixed(4)).join();
  write('long.csv', Array.from({ length: 30_000 }, (_, i) => row(i + 1)).join('\n'));
  return 'long.csv';
}

const gappy = write('gappy.csv', 'name,x\na,0\nb,NA\nc,3\nd,10\ne,12\n');

describe('results', () => {
  it('recovers the rings of the sample, with the same bytes on both backends', async () => {
    const cpu = await forel('tree-cut', SAMPLE, '-k', '3', '--backend', 'cpu');
    const gpu = await runProcess([
      'tree-cut',
      SAMPLE,
      '-k',
      '3',
      '--backend',
      'webgpu',
      '--out',
      'rings.csv',
    ]);
    expect(gpu).toEqual({ status: 0, out: '', err: expect.stringMatching(/Running on WebGPU: \w/) });
    expect(read('rings.csv')).toBe(cpu.out);
    expect(cpu.out.replace(/,(cluster|\d)$/gm, '')).toBe(readFileSync(SAMPLE, 'utf8'));
    const pairs = new Set(cpu.out.match(/[a-z ]+,\d$/gm));
    expect([...pairs].map((pair) => pair.at(-1))).toEqual(['0', '1', '2']);
  });

  it('keeps a row with a missing value, and reports it', async () => {
    expect(await forel('tree-cut', gappy, '-k', '2')).toEqual({
      status: 0,
      out: 'name,x,cluster\na,0,0\nb,NA,\nc,3,0\nd,10,1\ne,12,1\n',
      err: expect.stringContaining('Skipped 1 of 5 rows'),
    });
  });

  it("passes on the method's options, and gives one line of JSON", async () => {
    const line = write('line.csv', 'x\n0\n3\nNA\n7\n9\n');
    const args = [
      'tree-cut',
      line,
      '-k',
      '2',
      '--json',
      '--min-cluster-size',
      '1',
      '--search-budget',
      'Infinity',
    ];
    const { out } = await forel(...args, '--backend', 'webgpu');
    expect(out).toMatch(/^.+\n$/);
    expect(JSON.parse(out)).toMatchObject({
      labels: [0, 1, null, 1, 1],
      sizes: [1, 3],
      optimal: true,
      backend: 'webgpu',
      run: {
        columns: ['x'],
        skippedRows: [2],
        adapter: { name: expect.any(String), software: expect.any(Boolean) },
      },
    });
    expect(JSON.parse((await forel(...args, '--criterion', 'longest')).out).labels).toEqual([
      0,
      0,
      null,
      1,
      1,
    ]);
  });

  it("numbers a tree's ends by the file's rows", async () => {
    const { out } = await forel('spanning-tree', gappy);
    expect(JSON.parse(out)).toMatchObject({ from: [3, 0, 2], to: [4, 2, 3], lengths: [2, 3, 7] });
  });

  it('measures to a second file, matching its columns by name', async () => {
    const here = write('here.csv', 'lon,lat\n179.9,0\n');
    const there = write('there.csv', 'lat,lon\n0,-179.9\n0,179.9\n');
    const { out } = await forel('distances', here, '--to', there, '--metric', 'haversine');
    expect(JSON.parse(out)).toMatchObject({ rows: 1, columns: 2, data: [expect.closeTo(22_239, 0), 0] });
  });

  it('takes a quadratic form, and a column with a comma in its name', async () => {
    const plane = write('plane.csv', '"x, mm",y,z\n0,0,5\n1,4,9\n');
    const metric = '{"quadratic":[[9,0],[0,1]]}';
    const { out } = await forel(
      'spanning-tree',
      plane,
      '--metric',
      metric,
      '--columns',
      'x, mm',
      '--columns',
      'y',
    );
    expect(JSON.parse(out).lengths).toEqual([5]);
  });

  it('writes a matrix of many pieces as valid JSON', async () => {
    expect(JSON.parse((await forel('distances', SAMPLE, '--backend', 'cpu')).out).data).toHaveLength(
      600 * 600,
    );
  });
});

/** The JSON of a run that must succeed. */
async function json(...args: string[]): Promise<Record<string, unknown>> {
  return JSON.parse(succeeded(await forel(...args, '--json')));
}

function near(...values: number[]): unknown[] {
  return values.map((value) => expect.closeTo(value, 9));
}

describe('methods with centres', () => {
  const unequal = write('unequal.csv', 'a,b\n0,1000\nNA,NA\n1,1000\n10,9000\n11,9000\n');

  it("gives centres in the file's units after standardising", async () => {
    expect(await json('kmeans', unequal, '-k', '2', '--update', 'jancey', '--seed', '3')).toMatchObject({
      labels: [0, null, 0, 1, 1],
      centers: near(0.5, 1000, 10.5, 9000),
      run: { scaling: [{ offset: 5.5 }, { offset: 5000, unit: 4000 }] },
    });
  });

  it("gives spheres by the file's rows and units, and says which radius it chose", async () => {
    const { out, err } = await forel('forel-tree', unequal, '-k', '2', '--json');
    const { spheres, radius } = JSON.parse(out);
    expect(spheres).toMatchObject({ labels: [0, null, 0, 1, 1], centers: near(0.5, 1000, 10.5, 9000) });
    expect(err).toContain(`Chose a radius of ${radius} standard deviations`);
  });

  it("takes a radius in the file's units, on WebGPU too", async () => {
    const result = await json('forel', unequal, '--radius', '5', '--scale', 'none', '--backend', 'webgpu');
    expect(result).toMatchObject({ labels: [0, null, 0, 1, 1], centers: [0.5, 1000, 10.5, 9000] });
    expect(result.run).not.toHaveProperty('scaling');
  });

  it('takes weights from a column, and names the line of a bad one', async () => {
    const masses = write('masses.csv', 'x,w\n0,3\n5,NA\n4,1\n20,2\n');
    expect(await json('kmeans', masses, '-k', '2', '--weights', 'w')).toMatchObject({
      centers: [1, 20],
      run: { columns: ['x'], weights: 'w', skippedRows: [1] },
    });
    const negative = write('negative.csv', 'x,w\nNA,1\n0,1\n4,-2\n');
    expect(await forel('kmeans', negative, '-k', '2', '--weights', 'w')).toEqual({
      status: 2,
      out: '',
      err: expect.stringContaining('negative.csv: line 4 has the weight -2'),
    });
  });

  it('says when a run did not converge, or gave fewer than k clusters', async () => {
    expect((await forel('kmeans', SAMPLE, '-k', '7', '--max-iterations', '1')).err).toContain(
      'did not converge',
    );
    const { err } = await forel('kmeans', write('twins.csv', 'x\n2\n2\n5\n5\n'), '-k', '3');
    expect(err).toContain('fewer than the 3 asked for');
    expect(err).not.toContain('converge');
  });
});

describe('linkage and density methods', () => {
  it('cuts a dendrogram by k or by height', async () => {
    const { out } = await forel('linkage', gappy, '-k', '2', '--backend', 'webgpu');
    expect(out).toBe('name,x,cluster\na,0,0\nb,NA,\nc,3,0\nd,10,1\ne,12,1\n');
    const power = ['--method', 'power', '--exponent', '-inf'];
    expect((await json('linkage', gappy, ...power, '--height', '2')).labels).toEqual([0, null, 1, 2, 2]);
  });

  it("prints an uncut dendrogram, with the file's rows as leaves", async () => {
    const { merges, order } = JSON.parse((await forel('linkage', gappy, '--method', 'single')).out);
    expect(merges).toEqual([3, 4, 2, 2, 0, 2, 3, 2, 5, 6, 7, 4]);
    expect(order).toEqual([3, 4, 0, 2]);
  });

  it("prints each threshold's classes as the file's rows", async () => {
    const { out } = await forel('threshold-classes', gappy, '--thresholds', '2,7', '--backend', 'webgpu');
    expect(JSON.parse(out).levels).toEqual([[[0], [2], [3, 4]], [[0, 2, 3, 4]]]);
    const { levels } = await json('threshold-classes', gappy, '--thresholds', '7', '--overlap');
    expect(levels).toEqual([
      [
        [0, 2],
        [2, 3],
        [3, 4],
      ],
    ]);
  });

  it('marks noise with -1, and counts weights towards a core', async () => {
    const stray = write('stray.csv', 'x,w\n0,1\nNA,1\n1,1\n9,2\n');
    const args = ['dbscan', stray, '--columns', 'x', '--radius', '1', '--min-points', '2'];
    expect(await forel(...args)).toEqual({
      status: 0,
      out: 'x,w,cluster\n0,1,0\nNA,1,\n1,1,0\n9,2,-1\n',
      err: expect.stringContaining('1 row of noise'),
    });
    expect((await json(...args, '--weights', 'w')).labels).toEqual([0, null, 0, 1]);
  });

  it("gives HDBSCAN's probabilities by the file's rows", async () => {
    expect(await json('hdbscan', gappy, '--min-cluster-size', '2')).toMatchObject({
      labels: [0, null, 0, 1, 1],
      probabilities: [1, null, 1, 1, 1],
    });
  });

  it.each([
    ['min-sum', '-k', '2', '--seed', '1', '--max-iterations', '9'],
    ['capped-linkage', '--max-diameter', '3', '-k', '1'],
    ['density-linkage', '--neighbors', '1', '-k', '2'],
  ])('passes the options of %s', async (method, ...options) => {
    expect((await json(method, gappy, ...options)).labels).toEqual([0, null, 0, 1, 1]);
  });

  it.each([
    [['linkage', '-k', '2', '--height', '1'], 'cannot be used with'],
    [['linkage', '-k', '5'], 'at most the number of rows, 4'],
    [['linkage', '--method', 'power'], 'exponent'],
    [['threshold-classes', '--thresholds', '1,,2'], 'with commas between'],
    [['threshold-classes', '--thresholds', '2,1'], 'thresholds'],
    [['dbscan'], '--radius'],
    [['hdbscan', '--weights', 'x'], '--weights'],
  ])('refuses %j', async ([method, ...options], message) => {
    expect(await forel(method, gappy, ...options)).toEqual({
      status: 2,
      out: '',
      err: expect.stringContaining(message),
    });
  });
});

describe('bad input', () => {
  const { chrome, started } = tripwire('unwanted-chrome');

  it.each([
    [[gappy], '-k'],
    [[gappy, '-k', '2.5'], '2.5'],
    [[gappy, '-k', '5'], 'at most the number of rows, 4'],
    [[gappy, '-k', '2', '--radius', '1'], '--radius'],
    [[gappy, '-k', '2', '--metric', 'chebyshev'], 'chebyshev'],
    [[gappy, '-k', '2', '--columns', 'z'], 'no column "z"'],
    [[gappy, '-k', '2', '--out', 'absent/out.csv'], 'cannot write'],
    [[gappy, '-k', '2', '--chrome', 'absent/chrome'], 'names no program'],
    [['absent.csv', '-k', '2'], 'absent.csv: no such file'],
    [[write('word.csv', 'x\n1\ntwo\n3\n'), '-k', '2'], 'line 3, column "x"'],
    [
      [write('pole.csv', 'lat,lon\n,1\n0,0\n120,0\n'), '-k', '2', '--metric', 'haversine'],
      'pole.csv: line 4 has latitude 120',
    ],
  ])('exits with 2, starting and writing nothing: case %#', async (args, message) => {
    const outcome = await forel(
      'tree-cut',
      '--backend',
      'webgpu',
      '--chrome',
      chrome,
      '--out',
      'never.csv',
      ...args,
    );
    expect(outcome).toEqual({ status: 2, out: '', err: expect.stringContaining(message) });
    expect(existsSync(at('never.csv'))).toBe(false);
    expect(started()).toBe(false);
  });

  it('never writes over the input, by any name', async () => {
    const input = write('precious.csv', 'x\n1\n5\n');
    symlinkSync(input, at('link.csv'));
    expect((await forel('tree-cut', input, '-k', '2', '--out', 'link.csv')).status).toBe(2);
    expect((await forel('distances', gappy, '--to', input, '--out', './precious.csv')).status).toBe(2);
    expect(read('precious.csv')).toBe('x\n1\n5\n');
  });
});

describe('the browser', () => {
  it('is not started for a small job', async () => {
    const { chrome, started } = tripwire('idle-chrome');
    const { out } = await forel('tree-cut', gappy, '-k', '2', '--json', '--chrome', chrome);
    expect(JSON.parse(out).backend).toBe('cpu');
    expect(started()).toBe(false);
  });

  it('fails the run if it is asked for and does not start', async () => {
    const { chrome } = tripwire('broken-chrome');
    const outcome = await runProcess([
      'tree-cut',
      gappy,
      '-k',
      '2',
      '--backend',
      'webgpu',
      '--chrome',
      chrome,
    ]);
    expect(outcome).toEqual({ status: 1, out: '', err: expect.stringContaining('did not start') });
  });

  it('may be absent, unless WebGPU is asked for', async () => {
    // Posing as Windows with no program folders hides the browsers at fixed paths.
    const bare = write('bare.mjs', "Object.defineProperty(process, 'platform', { value: 'win32' });");
    const env = { PATH: folder, CHROME_PATH: '', PUPPETEER_CACHE_DIR: folder };
    const on = (backend: string) =>
      runProcess(`tree-cut gappy.csv -k 2 --backend ${backend}`, { env, nodeArgs: ['--import', bare] });
    expect(await on('auto')).toMatchObject({
      status: 0,
      err: expect.stringMatching(/no browser.*on the CPU/s),
    });
    expect(await on('webgpu')).toEqual({ status: 1, out: '', err: expect.stringContaining('--chrome') });
  });

  it('marks a software adapter, and refuses it on request', async () => {
    const args = [
      'tree-cut',
      gappy,
      '-k',
      '2',
      '--chrome-arg=--use-angle=swiftshader',
      '--chrome-arg=--use-webgpu-adapter=swiftshader',
    ];
    expect((await forel(...args, '--backend', 'webgpu')).err).toContain('a software adapter');
    expect(await runProcess([...args, '--require-hardware'])).toEqual({
      status: 1,
      out: '',
      err: expect.stringContaining('software'),
    });
  });

  it('goes with its profile on Ctrl-C, and no output is left', async () => {
    mkdirSync(at('scratch'));
    const pids = await watchChrome('watched-chrome');
    const { status } = await runProcess(
      `tree-cut ${longJob()} -k 2 --backend webgpu --chrome ./watched-chrome --out scratch/out.csv`,
      {
        env: { TMPDIR: at('scratch') },
        onMessage: (text, child) => text.includes('Running on WebGPU') && child.kill('SIGINT'),
      },
    );
    expect(status).toBe('SIGINT');
    expectGone(pids());
    expect(list('scratch')).toEqual([]);
  });

  it.each([
    ['SIGHUP', 129],
    ['SIGBREAK', 149],
  ])('on Windows it is asked for the faster GPU, and goes with its profile on %s', async (signal, status) => {
    mkdirSync(at(signal));
    const windows = write(
      `${signal}.mjs`,
      `const { platform } = process;
      // Only the command's own code is told so, as Puppeteer would look for taskkill.
      Object.defineProperty(process, 'platform', { get: () => (/dist.cli/.test(new Error().stack.split('\\n')[2]) ? 'win32' : platform) });
      process.on('SIGUSR2', () => process.emit('${signal}', '${signal}'));`,
    );
    script(`${signal}-chrome`, 'echo "$@" > "$0.args"; kill -USR2 $PPID; exec sleep 300');
    const outcome = await runProcess(
      `kmeans gappy.csv -k 2 -q --require-hardware --chrome ./${signal}-chrome`,
      {
        env: { TMPDIR: at(signal) },
        nodeArgs: ['--import', windows],
      },
    );
    expect(outcome).toEqual({ status, out: '', err: '' });
    expect(read(`${signal}-chrome.args`)).toContain('--force_high_performance_gpu');
    expect(read(`${signal}-chrome.args`)).not.toContain('--enable-unsafe-webgpu');
    expect(list(signal)).toEqual([]);
  });

  it('goes on Ctrl-C even if it hangs as it starts', async () => {
    mkdirSync(at('hung'));
    script('hung-chrome', 'echo $$ > "$0.pid"; kill -INT $PPID; exec sleep 300');
    const outcome = await runProcess('kmeans gappy.csv -k 2 -q --backend webgpu --chrome ./hung-chrome', {
      env: { TMPDIR: at('hung') },
    });
    expect(outcome).toEqual({ status: 'SIGINT', out: '', err: '' });
    expectGone([Number(read('hung-chrome.pid'))]);
    expect(list('hung')).toEqual([]);
  }, 30_000);
});

it('stops quietly when its reader leaves', async () => {
  const { status, err } = await runProcess(['distances', SAMPLE, '--backend', 'cpu'], {
    onOutput: (_, child) => child.stdout.destroy(),
  });
  expect(status).toBe(0);
  expect(err).not.toMatch(/error|EPIPE/i);
});

it('prints its help with status 0', async () => {
  expect(succeeded(await runProcess('tree-cut --help'))).toMatch(/--min-cluster-size.*Examples:/s);
});
