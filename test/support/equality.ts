/** Runs before each test file. */
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';

/**
 * Node compares long arrays far faster than `toEqual`, and at least as strictly. So arrays that it finds equal pass at
 * once, and Vitest judges all others.
 */
function sameArrays(a: unknown, b: unknown): true | undefined {
  return ((ArrayBuffer.isView(a) || Array.isArray(a)) && isDeepStrictEqual(a, b)) || undefined;
}

// A worker runs many files, and keeps its testers.
const ADDED = Symbol.for('forel.equality');
if (!(ADDED in globalThis)) expect.addEqualityTesters([sameArrays]);
Object.assign(globalThis, { [ADDED]: true });
