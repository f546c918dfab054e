import { cpus } from 'node:os';
import type { Adapter } from '../src/index.ts';

export function seconds(milliseconds: number | undefined): string {
  return milliseconds === undefined ? '-' : (milliseconds / 1000).toPrecision(milliseconds < 99_950 ? 3 : 4);
}

export function times(ratio: number): string {
  return `${ratio.toFixed(ratio < 10 ? 1 : 0)}x`;
}

export function adapterName({ name, software }: Adapter): string {
  return `${name} (${software ? 'a software adapter, not a GPU' : 'hardware'})`;
}

export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function measuredOn(...facts: string[]): string {
  const machine = `${cpus().length} cores of ${cpus()[0].model.trim()}, Node ${process.versions.node}`;
  return `Measured on ${[machine, ...facts].join('. ')}.`;
}
