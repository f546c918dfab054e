/** Runs in the page: a device that passes for hardware, so that work is cut up as it would be for a real GPU. */
import * as forel from '../../src/index.ts';
import { blobs } from './data.ts';

const library = { ...forel };

// Compatibility mode has the lowest limits that an application's device can have.
const device = await (await navigator.gpu.requestAdapter({ featureLevel: 'compatibility' })).requestDevice();
Object.defineProperty(device, 'adapterInfo', { value: { vendor: 'pretend' } });
const contexts = [
  await forel.createContext({ device, requireHardware: true }),
  await forel.createContext({ backend: 'cpu' }),
];

async function agrees(name, points, options) {
  const results = await Promise.all(
    contexts.map((context) => library[name](points, { ...options, context })),
  );
  const [gpu, cpu] = results.map(({ labels }) => labels.join());
  return gpu === cpu;
}

/** The methods whose labels differ from the CPU's. Between them they use every kernel. */
export async function disagreements() {
  const [narrow, wide] = [blobs(600, 2, 5), blobs(600, 9, 5, 4)];
  const calls = [
    ['treeCut', narrow, { k: 5 }],
    ['treeCut', wide, { k: 5 }],
    ['forel', narrow, { radius: 2 }],
    ['kmeans', wide, { k: 5, restarts: 1 }],
    ['thorndike', wide.slice(0, 96), { k: 2 }],
  ];
  const wrong = [];
  for (const [name, points, options] of calls) if (!(await agrees(name, points, options))) wrong.push(name);
  return wrong;
}

/** The most moves that FOREL puts in one compute pass, at three dispatches a move. */
export async function movesInSubmit(dimensions) {
  const { prototype } = GPUComputePassEncoder;
  const real = prototype.dispatchWorkgroups;
  const counts = new Map();
  prototype.dispatchWorkgroups = function (...args) {
    counts.set(this, (counts.get(this) ?? 0) + 1);
    real.apply(this, args);
  };
  try {
    const same = await agrees('forel', blobs(4, dimensions, 2), { radius: 1 });
    return { moves: Math.max(...counts.values()) / 3, agrees: same };
  } finally {
    prototype.dispatchWorkgroups = real;
  }
}
