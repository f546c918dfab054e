/** What Explore offers without a file: the shapes, and a made-up table of each kind that people bring. */
import { type Random, randomOf, SHAPES, shapeText } from './shapes.ts';

export interface Sample {
  title: string;
  /** How many groups it is drawn from. */
  groups: number;
  mostRows?: number;
  /** A CSV file. */
  text(rows: number): string;
}

function sample<Group>(
  title: string,
  header: string,
  groups: Group[],
  cells: (group: Group, random: Random, row: number) => unknown[],
): Sample {
  return {
    title,
    groups: groups.length,
    text(rows) {
      const random = randomOf();
      const lines = Array.from({ length: rows }, (_, row) =>
        cells(groups[row % groups.length], random, row).join(),
      );
      return `${[header, ...lines].join('\n')}\n`;
    },
  };
}

const SEGMENTS = [
  { age: 24, income: 24_000, visits: 14, plan: 'student' },
  { age: 38, income: 92_000, visits: 15, plan: 'premium' },
  { age: 45, income: 58_000, visits: 4, plan: 'family' },
  { age: 69, income: 33_000, visits: 8, plan: 'basic' },
];

const CITIES = [
  [38.7, -8.7],
  [40.4, -3.7],
  [48.9, 2.4],
  [52.5, 13.4],
  [45.5, 9.2],
  [53, -1.8],
];

const SUBJECTS = [
  'refund invoice payment receipt charge',
  'password login account reset locked',
  'parcel delivery courier tracking delay',
  'battery screen charger cable repair',
  'booking flight luggage seat ticket',
].map((words, subject) => ({ words: words.split(' '), subject }));
const EMBEDDING = 40;

export const SAMPLES: Readonly<Record<string, Sample>> = {
  ...Object.fromEntries(
    Object.entries(SHAPES).map(([name, shape]) => [
      name,
      { title: shape.title, groups: shape.groups, text: (rows: number) => shapeText(shape, rows) },
    ]),
  ),
  customers: sample(
    'Customers',
    'customer_id,age,income,visits,plan',
    SEGMENTS,
    ({ age, income, visits, plan }, { normal, uniform }, row) => [
      `C${10_001 + row}`,
      Math.round(age + 3 * normal()),
      uniform() < 0.01 ? '' : Math.round(income + 6000 * normal()),
      Math.max(0, Math.round(visits + 1.4 * normal())),
      uniform() < 0.8 ? plan : 'basic',
    ],
  ),
  places: sample('Places', 'latitude,longitude', CITIES, ([latitude, longitude], { normal }) => [
    (latitude + 0.35 * normal()).toFixed(4),
    (longitude + 0.4 * normal()).toFixed(4),
  ]),
  embeddings: {
    mostRows: 20_000,
    ...sample('Embeddings', 'text,embedding', SUBJECTS, ({ words, subject }, { normal, uniform }) => {
      const first = Math.floor(words.length * uniform());
      const second = (first + 1 + Math.floor((words.length - 1) * uniform())) % words.length;
      const vector = Array.from(
        { length: EMBEDDING },
        (_, c) => normal() + (c % SUBJECTS.length === subject ? 1.8 : 0),
      );
      const length = Math.hypot(...vector);
      return [
        `A question about my ${words[first]} and the ${words[second]}`,
        `"[${vector.map((value) => (value / length).toFixed(4))}]"`,
      ];
    }),
  },
};
