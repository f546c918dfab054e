/** Routes the option values that a user gave to the functions that take them. */
import type { MethodEntry } from './types.ts';

/** Splits the given values of a method's options into those for its function and those for `cutDendrogram`. */
export function splitOptions(
  method: MethodEntry,
  values: Record<string, unknown>,
): { options: Record<string, unknown>; cut?: Record<string, unknown> } {
  const options: Record<string, unknown> = {};
  let cut: Record<string, unknown> | undefined;
  for (const { name, cuts } of method.options) {
    if (values[name] === undefined) continue;
    if (cuts) cut = { ...cut, [name]: values[name] };
    else options[name] = values[name];
  }
  return { options, cut };
}

/** A method's options as `chooseK` takes them, where `method` names the function and not a kind of linkage. */
export function choiceOptions(name: string, options: Record<string, unknown>): Record<string, unknown> {
  return { ...options, k: undefined, method: name, linkage: options.method };
}
