import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';

/** The parts of src, lowest first, as in docs/architecture.md. */
const LAYERS = [
  ['errors.ts', 'types.ts'],
  ['call'],
  ['structures'],
  ['space'],
  ['backend.ts'],
  ['packed.ts'],
  ['cpu', 'webgpu'],
  ['context.ts', 'kernels.d.ts'],
  ['run.ts'],
  ['filter'],
  ['settle', 'pairs'],
  ['solvers'],
  ['model'],
  ['methods'],
  ['index.ts', 'reference'],
  ['table', 'catalog'],
  ['describe'],
  ['cli'],
];

const partOf = (file) => file.split(sep)[0];
const layerOf = (file) => LAYERS.findIndex((parts) => parts.includes(partOf(file)));

const FILES = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts'));
const IMPORTS = FILES.flatMap((file) =>
  [...readFileSync(join('src', file), 'utf8').matchAll(/(?:from |import\()'(\.[^']*\.ts)'/g)]
    .map(([, path]) => [file, relative('src', join('src', dirname(file), path))])
    .filter(([from, to]) => partOf(from) !== partOf(to)),
);

test('every file has a layer, and imports only from lower ones', () => {
  expect(FILES.filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(IMPORTS.length).toBeGreaterThan(FILES.length);
  expect(IMPORTS.filter(([from, to]) => layerOf(to) >= layerOf(from))).toEqual([]);
});

test('the reference shares only errors, types and the seeded generator', () => {
  const shared = new Set(IMPORTS.filter(([from]) => partOf(from) === 'reference').map(([, to]) => to));
  expect([...shared].sort()).toEqual(['errors.ts', join('structures', 'random.ts'), 'types.ts']);
});
