import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';

/** The parts of src/cli, lowest first, as in docs/command-line.md. */
const LAYERS = [
  ['chrome', 'process'],
  ['backends', 'files'],
  ['input'],
  ['results'],
  ['commands'],
  ['usage'],
  ['main.ts', 'page.ts'],
];

test("the command's parts import only from lower ones", () => {
  const partOf = (file) => file.split(sep)[0];
  const layerOf = (file) => LAYERS.findIndex((parts) => parts.includes(partOf(file)));
  const files = readdirSync('src/cli', { recursive: true }).filter((file) => file.endsWith('.ts'));
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
  for (const file of files) {
    const upward = [...readFileSync(join('src/cli', file), 'utf8').matchAll(/'(\.[^']*\.ts)'/g)]
      .map(([, path]) => join(dirname(file), path))
      .filter((to) => partOf(to) !== partOf(file) && layerOf(to) >= layerOf(file));
    expect(upward, file).toEqual([]);
  }
});
