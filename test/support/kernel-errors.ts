/** Measures kernels' real errors against their bounds, in Node or in the page. */

import { perform } from '../../src/backend/call.ts';
import { padded } from '../../src/backend/contract.ts';
import { assigner, search } from '../../src/backend/operations.ts';
import { identity } from '../../src/base/arrays.ts';
import { FAR } from '../../src/base/kernel-constants.ts';
import { Progress } from '../../src/base/progress.ts';
import { Quantizer } from '../../src/exact/filter/quantizer.ts';
import { GroupSums } from '../../src/exact/pairs/group-sums.ts';
import { PairTerms } from '../../src/exact/pairs/pair-terms.ts';
import { PowerMean } from '../../src/exact/pairs/power-mean.ts';
import { readSpace } from '../../src/space/space.ts';
import { contextOn } from './device.ts';

const contexts = {};

async function on(backend, body) {
  contexts[backend] ??= await contextOn(backend);
  return perform({ context: contexts[backend] }, 0, body);
}

/** A search in which every query may find every target. */
function requestFor(targets, queries, count) {
  const slots = padded(targets.size);
  return {
    count,
    ward: false,
    groups: new Int32Array(slots).fill(-1).fill(0, 0, targets.size),
    modifiers: new Float32Array(slots),
    queries,
    cutoffs: new Float32Array(queries.size).fill(FAR),
  };
}

/** Two sets of points packed under one quantizer, and the true chords from one of the first to all of the second. */
async function quantized(points, others) {
  const spaces = [points, others].map((rows) => readSpace(rows, 'euclidean'));
  const quantizer = new Quantizer(...spaces);
  return {
    quantizer,
    spaces,
    packed: await Promise.all(spaces.map((space) => quantizer.pack(space.vectors, Progress.start()))),
    chordsFrom: (p) => others.map((_, other) => quantizer.toChord(spaces[0].length(p, other, spaces[1]))),
  };
}

/** How many points the CPU gives a centre that is not their nearest. Close calls are not counted. */
export async function wrongVerdicts(points, centers) {
  const { quantizer, spaces, packed, chordsFrom } = await quantized(points, centers);
  const { labels } = await on('cpu', async (call) =>
    assigner(call.backend, await quantizer.rowsOf(spaces[0].vectors, call), centers.length).assign(
      packed[1],
      true,
      call,
    ),
  );
  return labels.filter((center, p) => center >= 0 && chordsFrom(p)[center] > Math.min(...chordsFrom(p)))
    .length;
}

/** How many queries have an unlisted target nearer than their list allows, when the CPU compares all pairs. */
export async function brokenLists(points, others, count) {
  const { quantizer, packed, chordsFrom } = await quantized(points, others);
  const [queries, all] = packed;
  const { targets, keys } = await on('cpu', (call) =>
    search(call.backend, { points: all }).nearest(requestFor(all, queries, count), call),
  );
  return points.filter((_, q) => {
    const listed = targets.subarray(q * count, (q + 1) * count);
    const least = quantizer.lower(Math.sqrt(keys[(q + 1) * count - 1]), queries.slack[q]);
    return chordsFrom(q).some((chord, target) => chord < least && !listed.includes(target));
  }).length;
}

/** Over all pairs of a search: how many break the bound, and how many would without each of its parts. */
export async function chordErrors(backend, points) {
  const space = readSpace(points, 'euclidean');
  const quantizer = new Quantizer(space);
  const packed = await quantizer.pack(space.vectors, Progress.start());
  return on(backend, async (call) => {
    const count = space.size;
    const request = requestFor(packed, packed, count);
    const { targets, keys } = await search(call.backend, { points: packed }).nearest(request, call);
    const broken = { whole: 0, relative: 0, slack: 0, floor: 0 };
    for (const [at, target] of targets.entries()) {
      const query = Math.floor(at / count);
      const chord = Math.sqrt(keys[at]);
      const error = Math.abs(chord - quantizer.toChord(space.length(query, target)));
      const parts = {
        relative: quantizer.relative * chord,
        slack: packed.slack[query] - quantizer.floor,
        floor: quantizer.floor,
      };
      const { relative, slack, floor } = parts;
      if (!(error <= relative + slack + floor)) broken.whole++;
      if (error > slack + floor) broken.relative++;
      if (error > relative + floor) broken.slack++;
      if (error > relative + slack) broken.floor++;
    }
    return broken;
  });
}

/** The greatest relative error of a power mean from the first rows to each other row, and its bound. */
export function meanErrors(backend, points, metric, exponent) {
  const space = readSpace(points, metric);
  const quantizer = new Quantizer(space);
  const terms = new PairTerms(space, quantizer, exponent);
  const group = identity(70);
  return on(backend, async (call) => {
    let worst = 0;
    await new GroupSums(space, quantizer, terms, call).forEach([group], call, (_, sums) => {
      const mean = new PowerMean(exponent);
      for (let row = group.length; row < space.size; row++) {
        for (const member of group) mean.add(space.length(member, row), 1);
        const rough = terms.length(terms.adds ? sums[row] / group.length : sums[row]);
        worst = Math.max(worst, Math.abs(rough / mean.take() - 1));
      }
    });
    return { worst, bound: terms.error };
  });
}
