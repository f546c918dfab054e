import type { Backend, Work } from '../backend.ts';
import { assigner } from './assigner.ts';
import { Machine } from './machine.ts';
import { search } from './search.ts';
import { spheres } from './spheres.ts';
import { squaredChords } from './squared-chords.ts';

export async function openCpu(work: Work): Promise<Backend> {
  const machine = await Machine.start(work);
  return {
    name: 'cpu',
    squaredChords: async (a, b) => squaredChords(machine, a, b),
    search: (targets) => search(machine, targets),
    assigner: (points, mostCenters, terms) => assigner(machine, points, mostCenters, terms),
    spheres: (field) => spheres(machine, field),
    close: () => machine.close(),
  };
}
