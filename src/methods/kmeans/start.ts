import { invalid } from '../../base/errors.ts';
import { labelCount } from '../../base/labels.ts';
import { rowCount } from '../../base/options.ts';
import { readLabels } from '../../space/labels.ts';
import type { Space } from '../../space/space.ts';

/** How an iterating method begins: from given centres, from given labels, or from `k` alone. */
export interface Start {
  k: number;
  centers?: Space;
  labels?: Int32Array;
}

/** `k` may be left out when a start is given, and must match it otherwise. */
export function readStart(
  space: Space,
  options: { k?: unknown; init?: unknown; initialLabels?: unknown },
): Start {
  const { init, initialLabels } = options;
  if (init !== undefined && initialLabels !== undefined)
    throw invalid('give init or initialLabels, not both');
  if (init !== undefined) {
    const centers = space.read('init', init);
    const k = rowCount('k', options.k ?? centers.size, space.size);
    if (k !== centers.size) throw invalid(`k is ${k}, but init has ${centers.size} centres`);
    return { k, centers };
  }
  if (initialLabels === undefined) return { k: rowCount('k', options.k, space.size) };
  const k = options.k === undefined ? undefined : rowCount('k', options.k, space.size);
  const labels = readLabels('initialLabels', initialLabels, space.size, 0, k ?? space.size);
  return { k: k ?? labelCount(labels), labels };
}
