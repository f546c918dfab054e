/** The public `describe`, and the part of a table that `prepare` keeps for it. */

import { invalid } from '../../base/errors.ts';
import { labelCount, membersOf } from '../../base/labels.ts';
import type { Dendrogram } from '../../methods/linkage/linkage.ts';
import { readLabels } from '../../space/labels.ts';
import { isList } from '../../space/points.ts';
import { showKind } from '../input.ts';
import type { DecimalMark } from '../numbers.ts';
import type { Features, Prepared } from '../prepare/features.ts';
import type { Variable } from '../prepare/variables.ts';
import type { Column, Table } from '../table.ts';
import { type Geometry, outlineOf } from './globe.ts';
import { placesOf } from './places.ts';
import { surveyOf } from './survey.ts';
import { unlessUnreadable } from './unused.ts';

/** What `describe` needs of the table. It is plain data, so that it survives a structured clone to another thread. */
export interface Source {
  table: Table;
  variables: Variable[];
  decimal?: DecimalMark;
}

export interface Describable extends Prepared {
  /** The table's values, for `describe`. Its form may change. */
  source: Source;
}

export interface ClusterDescription {
  size: number;
  /** A description in words, different for every cluster. */
  description: string;
  /** If there is a text beside the vector: the words that set the cluster apart, the most telling first. */
  words?: string[];
  /** If the rows have places: their convex hull. */
  outline?: Geometry;
}

/**
 * Labels up to this limit are accepted however few the rows are, since a prediction uses the labels of a larger
 * clustering.
 */
const MOST_LABELS = 2 ** 16;

/**
 * Makes the `Source`. To save memory it omits the file's bytes, and the cells of vectors and of columns that
 * `variables` hold as numbers.
 */
export function sourceOf(table: Table, variables: Variable[], decimal?: DecimalMark): Source {
  const measured = new Set(variables.flatMap(({ column, level }) => (level === undefined ? column : [])));
  const kept = new Map(
    table.columns.map((column): [Column, Column] => {
      const { name, vector, projected } = column;
      const bare = measured.has(column) || vector !== undefined;
      return [column, bare ? { name, vector, projected, cells: [] } : column];
    }),
  );
  const { format, rowCount, lines } = table;
  return {
    table: { format, rowCount, lines, notes: [], columns: [...kept.values()] },
    variables: variables.map((variable) => ({ ...variable, column: kept.get(variable.column) as Column })),
    decimal,
  };
}

/**
 * Says what each cluster is like, by label. `result` has a label for each of the prepared points: it is a clustering of
 * them or of their map, or a prediction. Noise gets no entry.
 */
export function describe(
  prepared: Describable,
  result: { labels: ArrayLike<number>; sizes?: ArrayLike<number> },
): ClusterDescription[] {
  if (!prepared?.source?.table || !isList(prepared.rows))
    throw invalid(`describe's first argument must be the whole result of prepare, not ${showKind(prepared)}`);
  if (!isList(result?.labels))
    throw invalid(
      `describe takes a clustering, which has labels, not ${(result as Partial<Dendrogram>)?.merges ? 'a dendrogram; use cutDendrogram first' : showKind(result)}`,
    );
  const { rows, source } = prepared;
  const labels = readLabels('the result', result.labels, rows.length, -1, Math.max(rows.length, MOST_LABELS));
  const members = membersOf(labels, Math.max(labelCount(labels), result.sizes?.length ?? 0));
  const features: Features & Source = { ...prepared, ...source };
  const { descriptions, topics } = surveyOf(features, members, source.decimal);
  const placeOf = unlessUnreadable(() => placesOf(source.table, features));
  return members.map((points, label) => {
    const places = placeOf
      ? Array.from(points, (point) => placeOf(rows[point])).filter((place) => !!place)
      : [];
    return {
      size: points.length,
      description: descriptions[label],
      ...(topics && { words: topics[label].words }),
      ...(places.length > 0 && { outline: outlineOf(places) }),
    };
  });
}
