import { describe, expect, it } from 'vitest';
import { neededOptions } from '../../bench/every-method.ts';
import * as DEFAULTS from '../../src/base/defaults.ts';
import { buildProgram } from '../../src/cli/usage/program.ts';
import * as library from '../../src/index.ts';
import { METHODS } from '../../src/methods/catalog/methods.ts';
import { kebabCase } from '../../src/methods/catalog/names.ts';
import { createRandom, table } from '../support/data.ts';

it.each(METHODS)('the help explains each option of $name', ({ name, options }) => {
  const program = buildProgram();
  let help = '';
  for (const command of program.commands)
    command.configureOutput({
      writeOut: (text) => {
        help += text;
      },
    });
  expect(() => program.parse([kebabCase(name), '--help'], { from: 'user' })).toThrow(
    expect.objectContaining({ exitCode: 0 }),
  );
  for (const option of [...options, { name: 'metric' }])
    expect(help).toContain(`--${kebabCase(option.name)}`);
});

it('the catalog has no number of its own for a default', () => {
  const shared = {
    'nearestNeighbors count': 'nearest',
    'umap neighbors': 'nearest',
    'leiden neighbors': 'nearest',
  };
  for (const method of METHODS) {
    for (const { name, default: shown } of method.options)
      if (typeof shown === 'number')
        expect(shown, name).toBe({ ...DEFAULTS }[shared[`${method.name} ${name}`] ?? name]);
  }
});

describe("the defaults that the help shows are the library's", () => {
  const random = createRandom(1);
  const points = table(40, 2, () => random());
  const CONCENTRATION = ['alpha', 'beta', 'r', 's'];

  it.each(METHODS)('$name', async (entry) => {
    const { name, options } = entry;
    const method = (library as unknown as Record<string, (...args: unknown[]) => unknown>)[name];
    for (const option of options) {
      const shown = option.kind === 'choice' ? option.choices[0] : 'default' in option && option.default;
      if (option.kind !== 'choice' && typeof shown !== 'number') continue;
      const given = neededOptions(entry, 6, 0.2);
      if (CONCENTRATION.includes(option.name)) given.criterion = 'concentration';
      expect(await method(points, { ...given, [option.name]: shown }), option.name).toEqual(
        await method(points, given),
      );
    }
  });
});
