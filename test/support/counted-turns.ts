/** Runs in the page: real shaders, rewritten to count the turns of their loops, under a limit that small jobs reach. */
import { engineOf } from '../../src/backend/context.ts';
import * as forel from '../../src/index.ts';
import { blobs, table } from './data.ts';

const library = { ...forel };
const LIMIT = 4096;

/** Each loop's body begins with a tick. One past `most` is reported as a driver's cutting a loop short is. */
function counting(code, most) {
  let counted = '';
  let rest = code;
  for (let loop = /\b(for|while)\(/.exec(rest); loop; loop = /\b(for|while)\(/.exec(rest)) {
    const body = rest.indexOf('{', loop.index) + 1;
    counted += `${rest.slice(0, body)}tick();`;
    rest = rest.slice(body);
  }
  if (!counted) return code;
  return `${counted}${rest} var<private> ticks = 0u; fn tick() { ticks++; if (ticks > ${most}u) { atomicStore(&status.cutShort, 1u); } }`;
}

const ring = table(3000, 2, (i, c) => (i < 40 ? 1e-3 * i * c : Math.sin(i + (c * Math.PI) / 2)));
const wide = blobs(600, 130, 4, 1);

/** Each would pass the limit if it were not cut up. */
const CALLS = {
  'many wide centres': ['kmeans', wide, { init: wide.slice(0, 590), maxIterations: 1 }],
  'wide weighted sums': [
    'kmeans',
    blobs(20, 2500, 2),
    { k: 2, restarts: 1, weights: new Array(20).fill(0.3) },
  ],
  'seeding on a grid': ['kmeans', blobs(5001, 2, 3), { k: 3, restarts: 2, maxIterations: 2 }],
  'all pairs': ['spanningTree', wide, {}],
  'walks from inside a ring': ['spanningTree', ring, {}],
  'long lists': ['hdbscan', blobs(700, 3, 3), { minPoints: 600 }],
  'sums over pairs': ['thorndike', wide, { initialLabels: wide.map((_, row) => row % 4) }],
  spheres: ['forel', blobs(9000, 4, 1), { radius: 30 }],
  'wide spheres': ['forel', blobs(2000, 70, 2), { radius: 40 }],
  'other folds': ['linkage', wide.slice(0, 100), { metric: 'manhattan', method: 'average' }],
  'a block of other folds': [
    'thresholdClasses',
    wide.slice(0, 40),
    { metric: 'jaccard', thresholds: [0], overlap: true },
  ],
  'cells on a grid': ['nearestNeighbors', blobs(8192, 24, 200), { count: 2, approximate: true }],
  map: ['umap', blobs(40, 5, 2), { dimensions: 3 }],
  centroids: ['linkage', blobs(300, 12, 4), {}],
};

/** The calls that a thread passed `most` turns in or that differ from the CPU's, and the kernels that ran. */
export async function overLimit(tiled, most = LIMIT) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const kernels = new Set();
  const create = device.createShaderModule.bind(device);
  device.createShaderModule = ({ label, code }) => {
    kernels.add(label);
    return create({ label, code: counting(code, most) });
  };
  const [context, cpu] = [
    await forel.createContext({ device }),
    await forel.createContext({ backend: 'cpu' }),
  ];
  const session = (await engineOf(context).connect()).open();
  Object.assign(session.hardware, { maxTurns: LIMIT, submitTurns: LIMIT, threads: 64 });
  session.hardware.tiles.set(128, tiled).set(512, tiled);
  session.close();
  const answer = ([name, points, options], on) =>
    library[name](points, { ...options, context: on }).then(
      ({ labels, to, order, data, indices, levels }) =>
        (labels ?? to ?? order ?? data ?? indices ?? levels).join(),
      String,
    );
  const failed = [];
  for (const [title, call] of Object.entries(CALLS)) {
    const shaped = ['many wide centres', 'all pairs'].includes(title);
    if ((shaped || (!tiled && most === LIMIT)) && (await answer(call, context)) !== (await answer(call, cpu)))
      failed.push(title);
  }
  device.destroy();
  return { failed, kernels: [...kernels] };
}
