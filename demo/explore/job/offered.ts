import { METHODS } from '../../../src/methods/catalog/methods.ts';
import type { MethodEntry, NumberOption } from '../../../src/methods/catalog/types.ts';

/** The plot gives a point one colour, so it shows one level, without overlap. */
const THRESHOLD: NumberOption = {
  name: 'threshold',
  kind: 'number',
  min: 0,
  required: true,
  length: 'neighbors',
  help: 'rows this close share a class',
};

/** The methods whose results the page can show as labels. */
export const OFFERED: readonly MethodEntry[] = METHODS.flatMap((method) => {
  if (method.output === 'levels') return { ...method, options: [THRESHOLD] };
  return method.output === 'labels' || method.output === 'dendrogram' ? method : [];
});

/** The method of this name, or else the first. */
export function offered(name: string | null): MethodEntry {
  return OFFERED.find((method) => method.name === name) ?? OFFERED[0];
}
