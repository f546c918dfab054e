import type { Clustering } from '../base/types.ts';

/** The lowest index of the least value. */
export function indexOfLeast(values: number[]): number {
  return values.reduce((best, value, index) => (value < values[best] ? index : best), 0);
}

/** The labels that occur: in the order of their first rows, or rising. */
export function groupsOf(labels: number[], order: 'by first row' | 'rising'): number[] {
  const groups = [...new Set(labels)];
  return order === 'rising' ? groups.sort((a, b) => a - b) : groups;
}

/** The clustering in which `groups[i]` has the number i. */
export function clustering(labels: number[], groups: number[]): Clustering {
  return {
    labels: Int32Array.from(labels, (label) => groups.indexOf(label)),
    sizes: Int32Array.from(groups, (group) => labels.filter((label) => label === group).length),
    backend: 'cpu',
  };
}
