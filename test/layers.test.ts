import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';

/** The parts of each folder, lowest first. */
const LAYERS: Record<string, string[][]> = {
  // As in docs/architecture.md.
  src: [
    ['errors.ts', 'types.ts'],
    ['call'],
    ['structures'],
    ['space'],
    ['backend.ts'],
    ['packed.ts'],
    ['cpu', 'webgpu'],
    ['operations.ts'],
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
  ],
  // As in docs/command-line.md.
  'src/cli': [
    ['chrome', 'process'],
    ['backends', 'files'],
    ['input'],
    ['results'],
    ['commands'],
    ['usage'],
    ['main.ts', 'page.ts'],
  ],
  demo: [
    ['ui', 'shapes.ts'],
    ['explore', 'race', 'watch', 'tabs.ts'],
    ['main.ts', 'vite.config.ts'],
  ],
  'demo/explore': [['job'], ['controls', 'plot', 'worker'], ['results', 'runner.ts'], ['view.ts']],
};

const partOf = (file: string): string => file.split(sep)[0];

const filesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));

/** The imports that leave their part, as paths from `folder`. Those that leave the folder start with `..`. */
const importsIn = (folder: string): string[][] =>
  filesIn(folder).flatMap((file) =>
    [...readFileSync(join(folder, file), 'utf8').matchAll(/'(\.[^']*\.ts)'/g)]
      .map(([, path]) => [file, relative(folder, join(folder, dirname(file), path))])
      .filter(([from, to]) => partOf(from) !== partOf(to)),
  );

test.each(Object.entries(LAYERS))(
  'every file of %s has a layer, and imports only from lower ones',
  (folder, layers) => {
    const layerOf = (file: string): number => layers.findIndex((parts) => parts.includes(partOf(file)));
    const [files, imports] = [filesIn(folder), importsIn(folder)];
    expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
    expect(imports.length).toBeGreaterThan(files.length);
    expect(imports.filter(([from, to]) => layerOf(to) >= layerOf(from))).toEqual([]);
  },
);

test('src imports nothing from beside it, and the demo nothing of the command or the solvers', () => {
  expect(importsIn('src').filter(([, to]) => partOf(to) === '..')).toEqual([]);
  const barred = ['cli', 'solvers'].map((part) => join('..', 'src', part, sep));
  expect(importsIn('demo').filter(([, to]) => barred.some((part) => to.startsWith(part)))).toEqual([]);
});

test('solvers and methods leave the error bound to the layers below', () => {
  const bound =
    /\.slack\[|\b(frame|points|packed)\.(slack|relative|fine|floor|lower|upper|squareLimit|horizon)/;
  const files = ['solvers', 'methods', 'model'].flatMap((part) =>
    filesIn(join('src', part)).map((file) => join('src', part, file)),
  );
  expect(files.filter((file) => bound.test(readFileSync(file, 'utf8')))).toEqual([]);
  expect(readFileSync('src/settle/settler.ts', 'utf8')).toMatch(bound);
});

test('the reference shares only errors, types and the seeded generator', () => {
  const shared = new Set(
    importsIn('src')
      .filter(([from]) => partOf(from) === 'reference')
      .map(([, to]) => to),
  );
  expect([...shared].sort()).toEqual(['errors.ts', join('structures', 'random.ts'), 'types.ts']);
});
