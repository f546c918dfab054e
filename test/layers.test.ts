import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';

/** The parts of each folder, lowest first. */
const LAYERS: Record<string, string[][]> = {
  // As in docs/architecture.md.
  src: [
    ['base'],
    ['space'],
    ['backend'],
    ['exact'],
    ['methods'],
    ['model'],
    ['index.ts', 'reference'],
    ['table'],
    ['cli'],
  ],
  'src/backend': [
    ['contract.ts', 'costs.ts'],
    ['packed.ts'],
    ['cpu', 'webgpu'],
    ['operations.ts', 'choice.ts', 'kernels.d.ts'],
    ['context.ts'],
    ['call.ts'],
  ],
  'src/exact': [['filter'], ['settle', 'pairs'], ['approximate'], ['row-index.ts']],
  'src/cli': [
    ['chrome', 'process'],
    ['backends', 'files'],
    ['input'],
    ['results'],
    ['commands'],
    ['usage'],
    ['run.ts'],
    ['main.ts', 'page.ts'],
  ],
  demo: [
    ['ui', 'shapes.ts'],
    ['samples.ts'],
    ['explore', 'race', 'watch', 'tabs.ts'],
    ['main.ts', 'vite.config.ts'],
  ],
  'demo/explore': [['job'], ['state'], ['controls', 'plot', 'worker'], ['results', 'runner.ts'], ['view.ts']],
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

test('src imports nothing from beside it, and the demo nothing of the command or the methods’ insides', () => {
  expect(importsIn('src').filter(([, to]) => partOf(to) === '..')).toEqual([]);
  const barred = /^\.\.\Wsrc\W(cli|exact|backend|methods\W(?!catalog))/;
  expect(importsIn('demo').filter(([, to]) => barred.test(to))).toEqual([]);
});

test('the methods leave the error bound to the layers below', () => {
  const bound =
    /\.slack\[|\b(quantizer|points|packed)\.(slack|relative|fine|floor|lower|upper|squareLimit|horizon)/;
  const files = ['methods', 'model'].flatMap((part) =>
    filesIn(join('src', part)).map((file) => join('src', part, file)),
  );
  expect(files.filter((file) => bound.test(readFileSync(file, 'utf8')))).toEqual([]);
  expect(readFileSync('src/exact/settle/settler.ts', 'utf8')).toMatch(bound);
});

test('the reference shares only errors, types and the seeded generator', () => {
  const shared = new Set(
    importsIn('src')
      .filter(([from]) => partOf(from) === 'reference')
      .map(([, to]) => to),
  );
  expect([...shared].sort()).toEqual(
    ['errors.ts', 'random.ts', 'types.ts'].map((file) => join('base', file)),
  );
});
