import { expect, test } from 'vitest';
import { workspace } from '../support/command.ts';

const { runProcess } = workspace();

test('the doctor checks every kernel, and prints a block with no path in it', async () => {
  const { status, out } = await runProcess(
    'doctor --check --chrome-arg=--use-angle=swiftshader --chrome-arg=--use-webgpu-adapter=swiftshader',
  );
  const [, block] = out.split('```');
  expect(block).toMatch(
    /Adapter .*swiftshader.*\(software.*Kernels +\d+ ran; (\d+) of \1 .*cluster, .*passed/is,
  );
  expect(block).not.toMatch(/\s\/\w/);
  expect(status).toBe(0);
}, 300_000);
