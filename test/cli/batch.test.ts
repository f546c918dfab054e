/** Many files, side outputs and the doctor, in the built command. */
import { spawnSync } from 'node:child_process';
import { existsSync, linkSync, symlinkSync } from 'node:fs';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { COMMAND, expectGone, workspace } from '../support/command.ts';
import { createRandom, table } from '../support/data.ts';

const { folder, at, read, list, write, watchChrome, run: forel, runProcess } = workspace();

/** For what only a shell can set up. */
function shell(script: string): { status: number | null; stderr: string } {
  const withCommand = `forel() { "${process.execPath}" "${COMMAND}" "$@" --backend cpu; }; ${script}`;
  return spawnSync('sh', ['-c', withCommand], { cwd: folder, encoding: 'utf8' });
}

function jsonLines(text: string): unknown[] {
  return text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

const random = createRandom(1);
const A = 'x\n0.5\n1.5\n9.5\n';
const A_OUT = 'x,cluster\n0.5,0\n1.5,0\n9.5,1\n';
write('a.csv', A);
write('b.csv', 'x\n9.5\n0.5\n1.5\n');
write('twin/a.csv', A);
write('bad.csv', 'x\n1.5\ntwo\n3.5\n');
write('long.csv', `x,y,z\n${table(3000, 3, () => random()).join('\n')}\n`);
/** short.csv has only one such cut; the search on long.csv would not end. */
const ENDLESS = 'tree-cut -k 200 --search-budget Infinity';
write('short.csv', `x\n${table(200, 1, (i) => i * i + 0.5).join('\n')}\n`);

describe('many files', () => {
  it('are named in each note, as one alone is not, and the result comes last', async () => {
    write('again.csv', A_OUT);
    const one = await forel('kmeans again.csv -k 2 --columns x --backend cpu');
    expect(one.err).toMatch(/already a "cluster" column.*\nFound 2 clusters, of 2, 1 rows\.\n$/);
    expect(one.err).not.toContain('again.csv');
    const two = await forel('kmeans a.csv b.csv -k 2 --json --backend cpu');
    expect(two.err).toMatch(/^a\.csv: Found 2 clusters.*^b\.csv: Found 2 clusters/ms);
  });

  it('share one browser, and a bad one fails alone', async () => {
    const pids = await watchChrome('one-chrome');
    const run = await runProcess(
      'kmeans a.csv bad.csv absent.csv b.csv -k 2 --out-dir new/out --backend webgpu --chrome ./one-chrome',
    );
    expect(run).toMatchObject({ status: 1, out: '' });
    expect(run.err).toMatch(/error: bad.csv: line 3.*error: absent.csv.*2 of 4 files failed/s);
    expect(run.err).not.toMatch(/[^\P{Cc}\n]/u);
    expect(list('new/out')).toEqual(['a.csv', 'b.csv']);
    expect(read('new/out/a.csv')).toBe(A_OUT);
    expect(pids()).toHaveLength(1);
    expectGone(pids());
  });

  it('give a line of JSON each, in order', async () => {
    const { status, out } = await forel('kmeans a.csv bad.csv b.csv -k 2 --json --backend cpu');
    expect(status).toBe(1);
    expect(jsonLines(out)).toMatchObject([
      { labels: [0, 0, 1], run: { file: 'a.csv' } },
      { error: { code: 'invalid-input' }, run: { file: 'bad.csv' } },
      { labels: [0, 1, 1], run: { file: 'b.csv' } },
    ]);
    await forel('kmeans a.csv bad.csv b.csv -k 2 --json --backend cpu --out all.jsonl');
    expect(read('all.jsonl')).toBe(out);
  });

  it('name their side outputs, and go through predict', async () => {
    const run = await forel(
      'kmeans a.csv b.csv -k 2 -q --out-dir named --model named/{name}.model --backend cpu',
    );
    expect(run).toEqual({ status: 0, out: '', err: '' });
    expect(list('named')).toEqual(['a.csv', 'a.model', 'b.csv', 'b.model']);
    await forel('predict named/a.model a.csv b.csv --out-dir predicted --json --backend cpu');
    expect(JSON.parse(read('predicted/b.json')).labels).toEqual([1, 0, 0]);
  });

  it('go on after a timeout on the CPU', async () => {
    const { status, out } = await runProcess(
      `${ENDLESS} long.csv short.csv --timeout 2 --json --backend cpu`,
    );
    expect(status).toBe(1);
    expect(jsonLines(out)).toMatchObject([{ error: { code: 'timeout' } }, { sizes: Array(200).fill(1) }]);
  });

  it('go on after a timeout on WebGPU, and end that browser', async () => {
    const pids = await watchChrome('late-chrome');
    const { status, out } = await runProcess(
      `${ENDLESS} long.csv bad.csv --timeout 2 --json --backend webgpu --chrome ./late-chrome`,
    );
    expect(status).toBe(1);
    expect(jsonLines(out)).toMatchObject([
      { error: { code: 'timeout' } },
      { error: { code: 'invalid-input' } },
    ]);
    expectGone(pids());
  });

  it('go on after the browser is killed', async () => {
    const pids = await watchChrome('killed-chrome');
    const line = `${ENDLESS} long.csv short.csv --out-dir crash --backend webgpu --chrome ./killed-chrome`;
    const { status, err } = await runProcess(line, {
      onMessage(text) {
        if (text.includes('long.csv: Running on WebGPU')) process.kill(pids()[0], 'SIGKILL');
      },
    });
    expect(status).toBe(1);
    expect(err).toContain('error: long.csv: Chrome quit');
    expect(list('crash')).toEqual(['short.csv']);
    expect(pids()).toHaveLength(2);
    expectGone(pids());
  });

  it('stop on Ctrl-C, with finished files kept and no others', async () => {
    const pids = await watchChrome('stopped-chrome');
    const line = `${ENDLESS} short.csv long.csv a.csv --out-dir stopped --backend webgpu --chrome ./stopped-chrome`;
    const { status, err } = await runProcess(line, {
      onMessage(text, child) {
        if (text.includes('long.csv: Running on WebGPU')) child.kill('SIGINT');
      },
    });
    expect(status).toBe('SIGINT');
    expect(err).not.toContain('error');
    expect(list('stopped')).toEqual(['short.csv']);
    expect(pids()).toHaveLength(1);
    expectGone(pids());
  });
});

describe('outputs', () => {
  symlinkSync('.', at('here'));
  symlinkSync('never/a.csv', at('dangling.csv'));
  linkSync(at('b.csv'), at('hard.csv'));

  it.each([
    ['a.csv b.csv', 'need --out-dir'],
    ['a.csv twin/a.csv --out-dir never', 'a.csv and twin/a.csv would both be written'],
    ['a.csv b.csv --out-dir never --report never/page.html', 'put {name} in --report'],
    ['a.csv --out-dir never --summary dangling.csv', '--out-dir and --summary both name'],
    ['a.csv b.csv --out-dir here', 'would overwrite the input a.csv'],
    ['a.csv --out-dir never/..', 'would overwrite the input a.csv'],
    ['a.csv b.csv --json --out hard.csv', 'would overwrite the input b.csv'],
    ['a.csv --out-dir b.csv/never', 'cannot write'],
  ])('are refused before any work: %s', async (args, message) => {
    const { status, out, err } = await forel(`kmeans ${args} -k 2`);
    expect({ status, out }).toEqual({ status: 2, out: '' });
    expect(err).toContain(message);
    expect(err).not.toContain('Using');
    expect(existsSync(at('never'))).toBe(false);
    expect(read('a.csv')).toBe(A);
  });

  it("never reach an input by way of the shell's streams", () => {
    expect(shell('forel kmeans a.csv -k 2 >> a.csv').status).toBe(2);
    expect(shell('forel kmeans - -k 2 --out a.csv < a.csv').stderr).toContain('would overwrite');
    expect(shell('forel kmeans b.csv --init - --out a.csv < a.csv').stderr).toContain('would overwrite');
    expect(read('a.csv')).toBe(A);
  });

  it("are all written when only a side output's reader leaves", () => {
    shell('forel kmeans a.csv -k 2 --report /dev/stdout --out kept.csv | true');
    expect(read('kept.csv')).toBe(A_OUT);
  });

  it('add to the file behind /dev/stdout, and do not replace it', () => {
    shell('{ echo before; forel kmeans a.csv -k 2 --out /dev/stdout; echo after; } > log.txt');
    expect(read('log.txt')).toBe(`before\n${A_OUT}after\n`);
  });

  it.runIf(existsSync('/dev/full'))('name the device that has no room', () => {
    expect(shell('forel kmeans a.csv -k 2 --out /dev/full').stderr).toContain(
      'cannot write /dev/full: no space',
    );
  });

  it('leave the old file when there is no room for the new one', () => {
    write('full/out.csv', 'old');
    const { status, stderr } = shell('ulimit -f 8; forel kmeans long.csv -k 2 --out full/out.csv --force');
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('cannot write') });
    expect(list('full')).toEqual(['out.csv']);
    expect(read('full/out.csv')).toBe('old');
  });
});

describe('the summary and the report', () => {
  const rowsOf = (name: string): unknown[][] =>
    Papa.parse<unknown[]>(read(name).trimEnd(), { delimiter: ',', dynamicTyping: true }).data;

  it("give sizes, centres in the file's units and central rows", async () => {
    write('units.csv', 'a,b\n-1,1000\nNA,\n-2,1000\n-6,1000\n10,9000\n');
    await forel('linkage units.csv -k 2 --summary units.sum --report units.html --backend cpu');
    expect(rowsOf('units.sum')).toEqual([
      ['cluster', 'size', 'a', 'b', 'central_rows', 'description'],
      [0, 3, expect.closeTo(-3, 9), expect.closeTo(1000, 9), '3 1 4', 'low b (1,000); low a (−3.0)'],
      [1, 1, expect.closeTo(10, 9), expect.closeTo(9000, 9), 5, 'high b (9,000); high a (10.0)'],
    ]);
    expect(read('units.html')).toMatch(/Cluster 0<\/a><td>3<td>75\.0%.*a<td>−3\.0 <small>± 2\.2/s);
  });

  it('average longitudes across the date line', async () => {
    write('fiji.csv', 'lat,lon\n0,178\n0,-179\n40,10\n');
    await forel(
      'dbscan fiji.csv --metric haversine --radius 1e6 --min-points 2 --summary fiji.sum --report fiji.html --backend cpu',
    );
    expect(rowsOf('fiji.sum').slice(1)).toEqual([
      [0, 2, 0, expect.closeTo(179.5, 9), '1 2', 'around 0.00, 179.50'],
    ]);
    expect(read('fiji.html')).toMatch(/Noise<td>1<.*lon<td>179\.5 /s);
  });

  it("keep a file's text as text", async () => {
    const name = '<i>\u001b[2J\u202e.csv';
    write(name, '=1+1,<script>alert(1)</script>,"a;@b"\n1.5,2,3\n2.5,1,4\n9.5,8,7\n');
    const { status, err } = await forel(
      `kmeans ${name} -k 2 --summary text.sum --report text.html --backend cpu`,
    );
    expect(status, err).toBe(0);
    expect(err).not.toMatch(/[^\P{Cc}\n]|\p{Bidi_Control}/u);
    expect(rowsOf('text.sum')[0].slice(2, 5)).toEqual(["'=1+1", '<script>alert(1)</script>', "a;'@b"]);
    const page = read('text.html');
    expect(page).toContain('principal component 1');
    expect(page).toContain('&#60;script&#62;alert(1)');
    expect(page).not.toMatch(/<script|<i>|https?:|src=|NaN|undefined/);
  });

  it('describe a run that finds only noise', async () => {
    const { status } = await forel(
      'dbscan a.csv --radius 0.1 --summary noise.sum --report noise.html --backend cpu',
    );
    expect(status).toBe(0);
    expect(rowsOf('noise.sum')).toHaveLength(1);
    expect(read('noise.html')).toContain('Noise<td>3<td>100.0%');
  });
});

describe('the doctor', () => {
  it('names the browser and the adapter, and marks a software one', async () => {
    const { status, out } = await runProcess(
      'doctor --require-hardware --chrome-arg=--use-angle=swiftshader --chrome-arg=--use-webgpu-adapter=swiftshader',
    );
    expect(status).toBe(1);
    expect(out).toMatch(/Browser +\S.*Adapter .*swiftshader.*Hardware +no.*WebGPU +works.*For a GPU/is);
  });

  it('says how to get a missing browser', async () => {
    const { status, out } = await forel('doctor --chrome absent/chrome');
    expect(status).toBe(1);
    expect(out).toMatch(/names no program.*To fix +install Chrome/s);
  });
});
