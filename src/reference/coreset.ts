// How a large k-means starts: equal rows collapsed, a sample that favours far rows, and seeds drawn on a grid.
import { indexOfLeast } from './labels.ts';
import { unitOf } from './metrics.ts';
import type { Sample } from './sample.ts';
import { seedCenters } from './start.ts';

type Random = () => number;

const sumOf = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);

export function sampleSize(k: number, dimensions: number): number {
  return Math.min(2 ** 21, Math.max(2048, k * Math.max(32, Math.min(128, Math.floor(dimensions / 4)))));
}

/** The distinct rows, each with the weight of all its copies, and each row's position among them. */
export function collapse(sample: Sample): { distinct: Sample; positions: number[] } {
  const seen = new Map<string, number>();
  const [rows, weights]: [number[][], number[]] = [[], []];
  const positions = sample.rows.map((row, i) => {
    const position = seen.get(row.join()) ?? rows.push(row) - 1;
    seen.set(row.join(), position);
    weights[position] = (weights[position] ?? 0) + sample.weights[i];
    return position;
  });
  return { distinct: sample.with(rows, weights), positions };
}

/** The same rows with integer weights that add up to about 2²³. */
export function withWholeWeights(sample: Sample): Sample {
  const total = sumOf(sample.weights);
  const whole = sample.weights.map((weight) => weight && Math.max(1, Math.round((weight / total) * 2 ** 23)));
  return sample.with(sample.rows, whole);
}

/**
 * Each row's probability of being sampled, min(1, score / limit), with the limit chosen so that they add up to `count`.
 */
function chancesOf(scores: number[], count: number): number[] {
  const falling = scores.toSorted((a, b) => b - a);
  const rests = [...falling];
  for (let i = rests.length - 2; i >= 0; i--) rests[i] += rests[i + 1];
  const sure = falling.findIndex((score, i) => score <= rests[i] / (count - i));
  return scores.map((score) => score && Math.min(1, score / (rests[sure] / (count - sure))));
}

/** Takes each row with its chance, and divides its weight by that. */
function draw(sample: Sample, chances: number[], random: Random): Sample {
  const taken = [...chances.keys()].filter((i) => random() < chances[i]);
  const rows = taken.map((i) => sample.rows[i]);
  return withWholeWeights(
    sample.with(
      rows,
      taken.map((i) => sample.weights[i] / chances[i]),
    ),
  );
}

/**
 * A weighted sample of about `size` rows. Half is drawn by weight w, and half by w·D², where D is the distance to the
 * nearest of k rough centres. At least 10 rows are expected from each rough cluster.
 */
export function coreset(sample: Sample, k: number, size: number, random: Random): Sample {
  const { rows, weights, measure } = sample;
  const [rough] = seedOnGrid(draw(sample, chancesOf(weights, size), random), k, 1, random);
  const labels = sample.assign(rough);
  const clusterWeights = rough.map((_, group) => sumOf(weights.filter((_, i) => labels[i] === group)));
  const byWeight = chancesOf(weights, size / 2);
  const byCost = chancesOf(
    rows.map((row, i) => weights[i] * measure.square(row, rough[labels[i]])),
    size / 2,
  );
  const chances = weights.map(
    (weight, i) =>
      weight && Math.min(1, Math.max((10 * weight) / clusterWeights[labels[i]], byWeight[i] + byCost[i])),
  );
  return draw(sample, chances, random);
}

/**
 * The vectors on an integer grid: centred on their bounding box, and scaled so that the farthest is 8,000 from the
 * origin.
 */
function gridOf({ rows, measure }: Sample): number[][] {
  const vectors = rows.map(measure.toVector);
  const middle = vectors[0].map((_, c) => {
    const column = vectors.map((vector) => vector[c]).sort((a, b) => a - b);
    return column[0] / 4 + column[column.length - 1] / 4;
  });
  const halves = vectors.map((vector) => vector.map((x, c) => x / 2 - middle[c]));
  const unit = unitOf(halves.flat());
  const farthest = halves.reduce((most, half) => Math.max(most, sumOf(half.map((x) => (x / unit) ** 2))), 1);
  return halves.map((half) => half.map((x) => Math.floor((x / unit) * (8000 / Math.sqrt(farthest)) + 0.5)));
}

/** Greedy k-means++ in integers, with 16-bit random draws. Returns the chosen rows and their Σ w·D². */
function seedInIntegers(
  grid: number[][],
  weights: number[],
  k: number,
  random: Random,
): { chosen: number[]; total: number } {
  const totalOf = (squares: number[]): number => sumOf(squares.map((square, i) => weights[i] * square));
  const chosen: number[] = [];
  let squares = grid.map(() => 2 ** 29);
  for (let center = 0; center < k; center++) {
    const shares = Array.from({ length: 2 + Math.floor(Math.log(k)) }, () => Math.floor(random() * 2 ** 16));
    const total = BigInt(totalOf(squares));
    if (total === 0n) continue;
    const trials = shares.slice(0, center === 0 ? 1 : undefined).map((share) => {
      let rest = Number((total * BigInt(share)) >> 16n);
      return squares.findIndex((square, i) => {
        rest -= weights[i] * square;
        return rest < 0;
      });
    });
    const after = trials.map((trial) =>
      grid.map((point, i) => Math.min(squares[i], sumOf(point.map((x, c) => (x - grid[trial][c]) ** 2)))),
    );
    const best = indexOfLeast(after.map(totalOf));
    chosen.push(trials[best]);
    squares = after[best];
  }
  return { chosen, total: totalOf(squares) };
}

/**
 * The seeds of each restart, drawn on the grid ten restarts at a time. Once the grid proves too coarse (a mean D² under
 * 4 per column), the rest are drawn in float64, as are all under a quadratic form.
 */
export function seedOnGrid(sample: Sample, k: number, restarts: number, random: Random): number[][][] {
  const seeds: number[][][] = [];
  const grid = gridOf(sample);
  const least = 4 * grid[0].length * sumOf(sample.weights);
  while (typeof sample.metric === 'string' && seeds.length < restarts) {
    const some = Array.from({ length: Math.min(10, restarts - seeds.length) }, () =>
      seedInIntegers(grid, sample.weights, k, random),
    );
    if (some.some(({ total }) => total < least)) break;
    seeds.push(...some.map(({ chosen }) => chosen.map((i) => sample.rows[i])));
  }
  while (seeds.length < restarts) seeds.push(seedCenters(sample, k, random));
  return seeds;
}
