/** A call of each method in the catalog, so that the benchmark and the tests need no list of their own. */
import { METHODS } from '../src/methods/catalog/methods.ts';
import type { MethodEntry } from '../src/methods/catalog/types.ts';

/** The options that a method needs: `k` wherever the method itself takes it, and `length` for a required length. */
export function neededOptions({ options }: MethodEntry, k: number, length: number): Record<string, unknown> {
  return Object.fromEntries(
    options
      .filter(({ name, required, cuts }) => required || (name === 'k' && !cuts))
      .map(({ name, kind }) => [name, name === 'k' ? k : kind === 'numbers' ? [length] : length]),
  );
}

export function everyMethod(k: number, length: number): [name: string, options: Record<string, unknown>][] {
  return METHODS.map((entry) => [entry.name, neededOptions(entry, k, length)]);
}
