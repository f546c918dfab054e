import * as DEFAULTS from './defaults.ts';
import { invalid, show } from './errors.ts';

/** Throws if `options` has a name that the function `owner` does not take. `undefined` counts as not given. */
export function checkNames(owner: string, options: unknown, names: readonly string[]): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw invalid(`${owner} takes its options as an object, not ${show(options)}`);
  }
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && !names.includes(name)) {
      throw invalid(`${owner} has no option ${show(name)}; it takes ${names.join(', ')}`);
    }
  }
}

function refuse(name: string, expected: string, value: unknown): never {
  throw invalid(
    value === undefined
      ? `${name} is required: give ${expected}`
      : `${name} must be ${expected}, not ${show(value)}`,
  );
}

export function wholeNumber(name: string, value: unknown, least: number): number {
  if (Number.isInteger(value) && (value as number) >= least) return value as number;
  return refuse(name, `a whole number of at least ${least}`, value);
}

/** A whole number from 1 to the number of rows, such as `k`. */
export function rowCount(name: string, value: unknown, rows: number): number {
  const count = wholeNumber(name, value, 1);
  return count <= rows ? count : refuse(name, `at most the number of rows, ${rows}`, value);
}

/** A number from 0 to Infinity. */
export function nonNegative(name: string, value: unknown): number {
  return typeof value === 'number' && value >= 0 ? value : refuse(name, 'a number of at least 0', value);
}

/** One of `choices`; the first when the option is not given. */
export function oneOf<const T>(name: string, value: unknown, choices: readonly T[]): T {
  if (value === undefined) return choices[0];
  if (choices.includes(value as T)) return value as T;
  return refuse(name, `one of ${choices.map(show).join(', ')}`, value);
}

export function readSeed(value: unknown): number {
  if (value === undefined) return DEFAULTS.seed;
  return Number.isSafeInteger(value) ? (value as number) : refuse('seed', 'a whole number', value);
}

export function readMaxIterations(value: unknown): number {
  return value === undefined ? DEFAULTS.maxIterations : wholeNumber('maxIterations', value, 1);
}
