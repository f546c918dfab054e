/** What a cluster of embeddings is about, from the text that stands beside each vector. */

import { everyNth } from '../../base/arrays.ts';
import { unlessPlain } from '../../space/geometry.ts';
import { readSpace } from '../../space/space.ts';
import type { Features } from '../prepare/features.ts';
import { reasonToLeaveOut } from '../prepare/reasons.ts';
import type { Column, Table } from '../table.ts';
import { WIDE } from './projection.ts';

/** The most texts to sample from one cluster when counting words. */
const TEXTS_PER_CLUSTER = 1000;
/** About the most texts to sample from all clusters together. */
const ALL_TEXTS = 20_000;
/** The most characters of a text in which words are counted. */
const READ_CHARACTERS = 1000;
/** The most characters in an excerpt. */
const EXCERPT_CHARACTERS = 140;
/** The most words in a topic. */
const MOST_WORDS = 5;
/** The most example texts in a topic. */
const CENTRAL_TEXTS = 5;
/**
 * A topic's word must be this many times as common inside the cluster as outside. That excludes stop words without a
 * list of them.
 */
const LEAST_RATIO = 2.5;

export interface Topic {
  /** The words that set the cluster apart, the most distinctive first. */
  words: string[];
  /** Excerpts from the cluster's most central rows. */
  texts: string[];
}

/** What is not prose: scripts and styles, tags, BBCode, entities, and then links, addresses and paths. */
const MARKUP =
  /<(script|style)\b.*?(<\/\1>|$)|<[/!]?[a-z-][^<>]*>|<[a-z]+ [^<>]*=[^<>]*$|\[\/?(url|img|quote|code|[biu])(=[^\]]*)?\]|&#?\w+;/gs;
const LINK =
  /\]\([^\s)]*\)|(\b[a-z]+:\/\/|\bwww\.|\b[\w.+-]+@(?=[\w-]+\.)|\b[\w.-]+\.(com|org|net|[a-z]{2})\/|(?<!\S)\/\w+\/)[!-~]*/g;
/** The end of a name such as c++ or f#. */
const SUFFIX = /^(\+\+|#)(?![\p{L}+#])/u;
const ESCAPES: [RegExp, string][] = [
  [/&amp;/g, '&'],
  [/&lt;/g, '<'],
  [/&gt;/g, '>'],
  [/&(apos|rsquo|#0?39|#x27|#8217);/g, "'"],
];

let segmenter: Intl.Segmenter | undefined;

function proseOf(text: string): string {
  const start = text.slice(0, 4 * READ_CHARACTERS).toLowerCase();
  const plain = ESCAPES.reduce((rest, [entity, character]) => rest.replace(entity, character), start);
  return plain.replace(MARKUP, ' ').replace(LINK, ' ').slice(0, READ_CHARACTERS);
}

/** The distinct words of a text's prose, in any language. */
function wordsOf(text: string): Set<string> {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  const prose = proseOf(text);
  const words = new Set<string>();
  for (const { segment, index } of segmenter.segment(prose)) {
    const end = index + segment.length;
    if (/\p{L}/u.test(segment)) words.add(segment + (SUFFIX.exec(prose.slice(end, end + 3))?.[0] ?? ''));
  }
  return words;
}

/** The column of free text with the most words, if the features are a vector. */
export function textBeside(table: Table, { variables }: Features): Column | undefined {
  const isVector = variables.every(({ column }) => column.vector !== undefined);
  if (!isVector && (variables.length <= 4 * WIDE || variables.some(({ level }) => level !== undefined)))
    return undefined;
  const used = new Set(variables.map(({ column }) => column));
  const step = Math.ceil(table.rowCount / 50);
  const sampleOf = ({ cells }: Column): string[] => cells.filter((_, row) => row % step === 0);
  // An ASCII cell without spaces counts as one word, since an identifier such as 3f2a-9c1b would split into many. Other
  // scripts may be written without spaces.
  const wordCount = (cell: string): number =>
    Math.min(wordsOf(cell).size, /[^!-~]/.test(cell) ? Infinity : 1);
  return table.columns
    .filter(
      (column) => !used.has(column) && !column.values && reasonToLeaveOut(table, column, false) === 'text',
    )
    .map((column) => ({ column, words: sampleOf(column).reduce((sum, cell) => sum + wordCount(cell), 0) }))
    .filter(({ words }) => words > 0)
    .sort((a, b) => b.words - a.words)[0]?.column;
}

export function excerpt(text: string): string {
  const characters = Array.from(
    text
      .slice(0, 4 * EXCERPT_CHARACTERS)
      .replace(/\s+/g, ' ')
      .trim(),
  );
  return characters.length > EXCERPT_CHARACTERS
    ? `${characters.slice(0, EXCERPT_CHARACTERS - 1).join('')}…`
    : characters.join('');
}

/** Each cluster's few points that are nearest to its mean, the nearest first. */
export function centralPoints({ points, metric }: Features, members: readonly Int32Array[]): number[][] {
  const { values, width } = readSpace(points, unlessPlain(metric)).vectors;
  return members.map((own) => {
    const mean = new Float64Array(width);
    for (const point of own)
      for (let c = 0; c < width; c++) mean[c] += values[point * width + c] / own.length;
    const squares = Float64Array.from(own, (point) =>
      mean.reduce((sum, middle, c) => sum + (values[point * width + c] - middle) ** 2, 0),
    );
    const nearest = [...own.keys()].sort((a, b) => squares[a] - squares[b]);
    return nearest.slice(0, CENTRAL_TEXTS).map((at) => own[at]);
  });
}

/**
 * With p the share of a cluster's texts that have a word, and q that of the other clusters', words rank by
 * p·ln(p/q). `members` and `central` are points, and `rows` gives each point's row.
 */
export function topicsOf(
  { cells }: Column,
  rows: Int32Array,
  members: readonly Int32Array[],
  central: readonly (readonly number[])[],
): Topic[] {
  const most = Math.max(20, Math.min(TEXTS_PER_CLUSTER, ALL_TEXTS / members.length));
  const total = members.reduce((sum, { length }) => sum + length, 0);
  /** Estimates of the rows that have each word. */
  const overall = new Map<string, number>();
  const tallies = members.map((points) => {
    const [sample] = everyNth(points, Math.ceil(points.length / most) || 1);
    const counts = new Map<string, number>();
    for (const point of sample)
      for (const word of wordsOf(cells[rows[point]])) counts.set(word, (counts.get(word) ?? 0) + 1);
    for (const [word, count] of counts)
      overall.set(word, (overall.get(word) ?? 0) + (count * points.length) / sample.length);
    return { counts, read: sample.length };
  });
  return tallies.map(({ counts, read }, label) => {
    const size = members[label].length;
    const scored = [...counts].flatMap(([word, count]) => {
      const inside = count / read;
      const outside = ((overall.get(word) ?? 0) - inside * size + 1) / (total - size + 1);
      const telling = count >= Math.min(3, Math.max(2, read / 4)) && inside >= LEAST_RATIO * outside;
      return telling ? { word, score: inside * Math.log(inside / outside) } : [];
    });
    const words = scored.sort((a, b) => b.score - a.score).slice(0, MOST_WORDS);
    const texts = (central[label] ?? []).map((point) => excerpt(cells[rows[point]]));
    return { words: words.map(({ word }) => word), texts: [...new Set(texts)].filter(Boolean) };
  });
}

export function describeTopic({ words, texts }: Topic): string {
  return [words.join(', '), texts.length > 0 ? `“${texts[0]}”` : ''].filter(Boolean).join('; ');
}
