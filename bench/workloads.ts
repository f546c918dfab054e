import { identity } from '../src/base/arrays.ts';
import { createRandom, shuffle } from '../src/base/random.ts';

export interface Cloud {
  data: Float32Array | Float64Array;
  dimensions: number;
}

/** Unit Gaussians around centres drawn from N(0, spread²). */
function mixture(size: number, dimensions: number, centers: number, spread: number): Cloud {
  const random = createRandom(1);
  const gaussian = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const means = Float64Array.from({ length: centers * dimensions }, () => spread * gaussian());
  const data = new Float32Array(size * dimensions);
  for (let i = 0; i < size; i++) {
    const mean = Math.floor(random() * centers) * dimensions;
    for (let c = 0; c < dimensions; c++) data[i * dimensions + c] = means[mean + c] + gaussian();
  }
  return { data, dimensions };
}

function filled(
  size: number,
  dimensions: number,
  cell: (row: number, column: number) => number,
  Values: Float32ArrayConstructor | Float64ArrayConstructor = Float32Array,
): Cloud {
  const data = new Values(size * dimensions);
  for (let at = 0; at < data.length; at++) data[at] = cell(Math.floor(at / dimensions), at % dimensions);
  return { data, dimensions };
}

/** Like a photograph's colours: 12 hues, each in all shades, with grain. About a third of 270,000 are distinct. */
function pixels(size: number): Cloud {
  const random = createRandom(1);
  const hues = filled(12, 3, () => 100 + 155 * random()).data;
  const grain = mixture(size, 3, 1, 0).data;
  let [hue, shade] = [0, 0];
  return filled(size, 3, (i, c) => {
    if (c === 0) [hue, shade] = [Math.floor(12 * random() ** 2), 1 - random() ** 2];
    return Math.max(0, Math.min(255, Math.round(hues[3 * hue + c] * shade + 2.5 * grain[3 * i + c])));
  });
}

/** Rows of zeros with this many ones, in random columns. */
function ones(size: number, dimensions: number, count: number): Cloud {
  const random = createRandom(1);
  const data = new Float32Array(size * dimensions);
  const columns = identity(dimensions);
  for (let i = 0; i < size; i++) {
    for (const c of shuffle(columns, random).subarray(0, count)) data[i * dimensions + c] = 1;
  }
  return { data, dimensions };
}

/** Timestamps in milliseconds, in 20 bursts a month apart and 5 ms wide, beside a measurement. */
function bursts(size: number, round: (time: number) => number): Cloud {
  const random = createRandom(1);
  const time = (): number => round(1.7e12 + 2.6e9 * Math.floor(20 * random()) + 5 * random());
  return filled(size, 2, (_, c) => (c ? 10 * random() : time()), Float64Array);
}

/** The points with NetCDF's mark for a missing value in the first column of every `step`-th row. */
function withFill({ data, dimensions }: Cloud, step: number): Cloud {
  for (let at = 7 * dimensions; at < data.length; at += step * dimensions) data[at] = 9.97e36;
  return { data, dimensions };
}

/** Images of 28 x 28 bytes from the gzipped .npy file in `IMAGES`, and then the same moved by a pixel in six directions. */
function images(size: number): Cloud {
  if (!process.env.IMAGES)
    throw new Error('set IMAGES to a gzipped .npy file of 10,000 images of 28 x 28 bytes');
  const file = process.getBuiltinModule('node:fs').readFileSync(process.env.IMAGES);
  const bytes = process
    .getBuiltinModule('node:zlib')
    .gunzipSync(file)
    .subarray(-10_000 * 784);
  const shifts = [0, 1, 28, -1, -28, 29, -29];
  return filled(
    size,
    784,
    (i, c) => bytes[(i % 10_000) * 784 + ((c + 784 - shifts[Math.floor(i / 10_000)]) % 784)],
  );
}

const plane = (size: number): Cloud => mixture(size, 2, 30, 15);
const table = (size: number): Cloud => mixture(size, 32, 50, 1);

export const WORKLOADS = {
  plane,
  table,
  pixels,
  images,
  /** Latitude and longitude: towns in a country. */
  places(size: number): Cloud {
    const { data } = plane(size);
    return filled(size, 2, (i, c) => data[2 * i + c] / 10 + (c ? -75 : 40));
  },
  '8-D': (size: number): Cloud => mixture(size, 8, 6, 4),
  '16-D': (size: number): Cloud => mixture(size, 16, 200, 1),
  '128-D': (size: number): Cloud => mixture(size, 128, 200, 0.5),
  embeddings: (size: number): Cloud => mixture(size, 384, 100, 0.3),
  /** Nothing here can be pruned. */
  noise: (size: number): Cloud => filled(size, 32, createRandom(1)),
  grid: (size: number): Cloud => filled(size, 2, (i, c) => (c ? i % 200 : Math.floor(i / 200))),
  /** i(i+1)/2, which has one mutually nearest pair at a time. */
  chain: (size: number): Cloud => filled(size, 1, (i) => (i * (i + 1)) / 2, Float64Array),
  /** 100 distinct rows. */
  repeats(size: number): Cloud {
    const { data } = mixture(100, 2, 30, 15);
    return filled(size, 2, (i, c) => data[2 * (i % 100) + c]);
  },
  'one-hot': (size: number): Cloud => ones(size, 400, 1),
  'three ones': (size: number): Cloud => ones(size, 500, 3),
  '400-D': (size: number): Cloud => mixture(size, 400, 50, 0.3),
  '500-D': (size: number): Cloud => mixture(size, 500, 50, 0.3),
  '1,536-D': (size: number): Cloud => mixture(size, 1536, 100, 0.3),
  bursts: (size: number): Cloud => bursts(size, Number),
  'whole bursts': (size: number): Cloud => bursts(size, Math.floor),
  'plane, one fill': (size: number): Cloud => withFill(plane(size), size),
  'plane, 5% fill': (size: number): Cloud => withFill(plane(size), 20),
  'table, one fill': (size: number): Cloud => withFill(table(size), size),
};

export type Workload = keyof typeof WORKLOADS;
