import type { ContextOptions } from '../src/index.ts';
import { jobTitled } from './jobs.ts';
import { type Figures, measure } from './measure.ts';

/** The benchmark's side in Chrome. */
export function measureTitled(title: string, backend: ContextOptions['backend']): Promise<Figures> {
  return measure(jobTitled(title), { backend });
}
