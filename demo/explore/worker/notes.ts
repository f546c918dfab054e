/** What the user should know of a run, beside its figures. */
import { counted } from '../../../src/table/describe/figures.ts';
import { offered } from '../job/offered.ts';
import type { Job } from '../job/protocol.ts';
import type { Dataset } from './dataset.ts';
import { withoutFlags } from './wording.ts';

const OTHER_K: Readonly<Record<string, string>> = {
  macqueen: 'k is only where this method starts',
  isodata: 'k is only what this method aims at',
  cappedLinkage: '“Max diameter” forbids more merges',
  densityLinkage: 'there are only so many dense groups',
};

function countNote({ method, options, cut }: Job, clusters: number): string[] {
  const { k } = cut ?? options;
  if (typeof k !== 'number' || k === clusters) return [];
  return [
    `This is ${counted(clusters, 'cluster')} and not ${k}, as ${OTHER_K[method] ?? 'the others got no rows'}.`,
  ];
}

/** A length is in the units that the method saw. */
function unitNote({ method }: Job, { recipe }: Dataset): string[] {
  if (!offered(method).options.some((option) => 'length' in option)) return [];
  if (recipe.metric === 'haversine') return ['Lengths are in metres, or take a unit: km, mi or ft.'];
  return recipe.scaling ? ['Lengths and heights are in standard deviations.'] : [];
}

export function notesOf(job: Job, dataset: Dataset, clusters: number): string[] {
  // The list of columns shows which are in use.
  const read = dataset.notes.filter((note) => !/^(Using|Left out) /.test(note));
  return [...countNote(job, clusters), ...read.map(withoutFlags), ...unitNote(job, dataset)];
}
