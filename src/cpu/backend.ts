import type { Backend, Work } from '../backend.ts';
import { assigner } from './assigner.ts';
import { Machine } from './machine.ts';
import { reducer } from './reducer.ts';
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
    reducer: (points, near, law) => reducer(machine, points, near, law),
    spheres: (field) => spheres(machine, field),
    close: () => machine.close(),
  };
}
