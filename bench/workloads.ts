import { createRandom } from '../src/structures/random.ts';

export interface Cloud {
  data: Float64Array;
  dimensions: number;
}

/** Unit Gaussians around centres drawn from N(0, spread²). */
function mixture(size: number, dimensions: number, centers: number, spread: number): Cloud {
  const random = createRandom(1);
  const gaussian = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const means = Float64Array.from({ length: centers * dimensions }, () => spread * gaussian());
  const data = new Float64Array(size * dimensions);
  for (let i = 0; i < size; i++) {
    const mean = Math.floor(random() * centers) * dimensions;
    for (let c = 0; c < dimensions; c++) data[i * dimensions + c] = means[mean + c] + gaussian();
  }
  return { data, dimensions };
}

function filled(size: number, dimensions: number, cell: (row: number, column: number) => number): Cloud {
  const data = Float64Array.from({ length: size * dimensions }, (_, at) =>
    cell(Math.floor(at / dimensions), at % dimensions),
  );
  return { data, dimensions };
}

export const WORKLOADS = {
  plane: (size: number): Cloud => mixture(size, 2, 30, 15),
  table: (size: number): Cloud => mixture(size, 32, 50, 1),
  embeddings: (size: number): Cloud => mixture(size, 384, 100, 0.3),
  /** Nothing here can be pruned. */
  noise: (size: number): Cloud => filled(size, 32, createRandom(1)),
  grid: (size: number): Cloud => filled(size, 2, (i, c) => (c ? i % 200 : Math.floor(i / 200))),
  /** i(i+1)/2, which has one mutually nearest pair at a time. */
  chain: (size: number): Cloud => filled(size, 1, (i) => (i * (i + 1)) / 2),
  /** 100 distinct rows. */
  repeats(size: number): Cloud {
    const { data } = mixture(100, 2, 30, 15);
    return filled(size, 2, (i, c) => data[2 * (i % 100) + c]);
  },
};

export type Workload = keyof typeof WORKLOADS;
