import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { denoScript } from '../../tools/deno.ts';
import { getBrowser } from '../../tools/get-browser.ts';

/** As they ship: expanded and minified. */
const KERNELS = Object.values(import.meta.glob('../../shaders/*.wgsl', { eager: true, import: 'default' }));
const CHROME_ONLY = `const ONE = bitcast<f32>(0x3f800000u);
  @compute @workgroup_size(1) fn main() { _ = ONE; }`;

/** Deno compiles only with an adapter, so it borrows Chrome's SwiftShader. */
async function driver() {
  const folders = [
    dirname(realpathSync(await getBrowser())),
    '/usr/lib/chromium',
    '/usr/lib64/chromium-browser',
  ];
  return folders.map((folder) => join(folder, 'vk_swiftshader_icd.json')).find(existsSync);
}

let errors = [];

beforeAll(async () => {
  const script = join(import.meta.dirname, 'compile.deno.js');
  const flags = ['--unstable-webgpu', '--no-config', '--no-lock'];
  const output = execFileSync(process.execPath, [denoScript(), 'run', ...flags, script], {
    input: JSON.stringify([CHROME_ONLY, ...KERNELS.map(({ code }) => code)]),
    env: { VK_ICD_FILENAMES: await driver(), ...process.env, DENO_NO_UPDATE_CHECK: '1' },
  });
  errors = JSON.parse(output);
});

test('a shader that only Chrome takes is caught', () => {
  expect(errors[0]).toMatch(/bitcast/);
});

test.each(KERNELS.map(({ label }, i) => [label, i + 1]))('naga takes %s', (_, at) => {
  expect(errors[at]).toBeNull();
});
