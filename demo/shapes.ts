import { createRandom } from '../src/base/random.ts';

type Point = [x: number, y: number];

export interface Random {
  uniform(): number;
  normal(): number;
}

export interface Shape {
  title: string;
  /** How many groups the shape is drawn from. */
  groups: number;
  /** A point of `group`, at the share `along` of its extent. */
  point(group: number, along: number, random: Random): Point;
}

const TURN = 2 * Math.PI;

function polar(radius: number, angle: number): Point {
  return [radius * Math.cos(angle), radius * Math.sin(angle)];
}

function blur([x, y]: Point, deviation: number, random: Random): Point {
  return [x + deviation * random.normal(), y + deviation * random.normal()];
}

const BLOBS: readonly Point[] = [
  [-3, 1],
  [-1.6, -1.2],
  [0.1, 1.3],
  [1.5, -1],
  [3.2, 0.9],
];

export const SHAPES: Readonly<Record<string, Shape>> = {
  spirals: {
    title: 'Spirals',
    groups: 3,
    point(group, along, random) {
      // The square root spreads points evenly along the arm, whose outer turns are longer.
      const radius = Math.sqrt(0.03 + along);
      return blur(polar(radius, TURN * (0.95 * radius + group / 3)), 0.027, random);
    },
  },
  moons: {
    title: 'Moons',
    groups: 2,
    point(group, along, random) {
      const [x, y] = polar(1, Math.PI * along);
      return blur(group === 0 ? [x, y] : [1 - x, 0.4 - y], 0.06, random);
    },
  },
  rings: {
    title: 'Rings',
    groups: 3,
    point: (group, along, random) => blur(polar(0.7 + group, TURN * along), 0.08, random),
  },
  blobs: {
    title: 'Blobs',
    groups: BLOBS.length,
    point: (group, _along, random) => blur(BLOBS[group], 0.24 + 0.03 * group, random),
  },
};

/** A generator with a fixed seed, so that every visit gets the same data. */
export function randomOf(): Random {
  const uniform = createRandom(0);
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(TURN * uniform()) };
}

/** Row-major x, y, the same at every visit. Row `i` belongs to group `i % shape.groups`. */
export function generate(shape: Shape, rows: number): Float64Array {
  const random = randomOf();
  const data = new Float64Array(2 * rows);
  for (let row = 0; row < rows; row++) {
    data.set(shape.point(row % shape.groups, (row + random.uniform()) / rows, random), 2 * row);
  }
  return data;
}

/** The shape as a CSV file. */
export function shapeText(shape: Shape, rows: number): string {
  const data = generate(shape, rows);
  const lines = Array.from(
    { length: rows },
    (_, row) => `${data[2 * row].toFixed(6)},${data[2 * row + 1].toFixed(6)}\n`,
  );
  return `x,y\n${lines.join('')}`;
}
