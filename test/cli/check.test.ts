/** `forel doctor --check`, with the CPU in the GPU's place. test/stress/doctor.test.ts runs it on WebGPU. */
import { expect, test } from 'vitest';
import { runJob } from '../../src/cli/backends/job.ts';
import { runCheck } from '../../src/cli/commands/check.ts';
import { differences } from '../../src/cli/commands/trials.ts';
import { blobs } from '../support/data.ts';

const trialOf = (rows) => ({
  title: `${rows} rows`,
  job: { method: 'kmeans', points: blobs(rows, 2, 3), options: { k: 3, restarts: 1 } },
});

/** `change` may spoil each probe. */
async function check(change) {
  const lines = [];
  const probe = async (job) => {
    const outcome = { result: await runJob(job), milliseconds: 1, kernels: ['assign'] };
    if (job.points.length >= 500) outcome.milliseconds = 5000;
    change(outcome, job.points.length);
    return outcome;
  };
  const gpu = { adapter: { name: 'Acme 9', software: false }, version: 'Chrome/1', probe };
  const passed = await runCheck(gpu, (line) => lines.push(line), [trialOf(20), trialOf(30)], [trialOf]);
  return { passed, text: lines.join('\n') };
}

test('passes when every result agrees, and gives a slow adapter few rows', async () => {
  const { passed, text } = await check(() => {});
  expect(passed).toBe(true);
  expect(text).toMatch(/^```text.*Acme 9 \(hardware\).*2 of 2 calls.*\n500 rows .* 5000 ms.*passed\n```$/s);
});

test.each([20, 500])('fails for one wrong label among %i rows', async (wrong) => {
  const { passed, text } = await check(({ result }, rows) => {
    if (rows === wrong) result.labels[7] ^= 1;
  });
  expect(passed).toBe(false);
  expect(text).toMatch(new RegExp(`DIFFERS +${wrong} rows: labels\n.*FAILED`, 's'));
});

test('reports a call that the driver refuses, and goes on', async () => {
  const { passed, text } = await check((_, rows) => {
    if (rows === 20) throw new Error('no pipeline');
  });
  expect(passed).toBe(false);
  expect(text).toMatch(/FAILS +20 rows: no pipeline\n.*1 of 2 calls.*500 rows/s);
});

test('lets only the inexact field differ, and only in its last digits', () => {
  const against = (sum, length) => differences({ inexact: 'sum' }, { sum, length }, { sum: 1, length: 1 });
  expect([against(1 + 1e-6, 1 + 1e-15), against(1.001, 1)]).toEqual([['length'], ['sum']]);
});
