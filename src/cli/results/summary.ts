/** `--summary`: each cluster's figures. */
import { csvOf, markForExcel } from '../../table/csv.ts';
import { wrapped } from '../../table/describe/globe.ts';
import { type PlaceOf, placeFeatures } from '../../table/describe/places.ts';
import { coordinateNames } from '../../table/prepare/coordinates.ts';
import { nameOf } from '../../table/prepare/variables.ts';
import type { Field } from '../../table/table.ts';
import type { Chunks } from '../files/write.ts';
import type { Input } from '../input/load.ts';
import { printable } from '../process/messages.ts';
import { zonesText } from './geojson.ts';
import type { Cluster, Overview } from './overview.ts';

const SUMMARY_COLUMNS = ['cluster', 'size', 'central_rows', 'description'];

export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, ' '));
}

/** The headings for these names. All get the prefix if any clashes with one of the summary's own columns. */
function headings(names: string[], prefix: string, own: string[]): string[] {
  const taken = names.some((name) => own.includes(name.toLowerCase()));
  return names.map((name) => oneLine(taken ? prefix + name : name));
}

/** Rounds to 15 digits, which removes the rounding error of scaling and unscaling. */
function rounded(value: number | undefined): number {
  return Number(value?.toPrecision(15));
}

/** The summary as CSV, or as GeoJSON if `placeOf` is given. */
export function summaryText(input: Input, { clusters, unused }: Overview, placeOf?: PlaceOf): Chunks {
  const field = (name: string, cell: (cluster: Cluster) => unknown): Field => ({
    name,
    data: clusters.map(cell),
  });
  const rated = clusters[0]?.stability !== undefined;
  const own = rated ? [...SUMMARY_COLUMNS, 'stability'] : SUMMARY_COLUMNS;
  const fields = [
    field('cluster', ({ label }) => label),
    field('size', ({ members }) => members.length),
    ...headings(coordinateNames(input), 'center_', own).map((name, c) =>
      field(name, ({ center }) => rounded(center?.[c])),
    ),
    field('central_rows', ({ central }) => central.map((point) => input.rows[point] + 1).join(' ')),
    field('description', ({ description }) => oneLine(description)),
    ...headings(unused.map(nameOf), 'mean_', own).map((name, c) =>
      field(name, ({ label }) => rounded(unused[c].stats[label].mean)),
    ),
    ...(rated ? [field('stability', ({ stability }) => Number(stability?.toFixed(3)))] : []),
  ];
  if (!placeOf) return csvOf(fields, ',', markForExcel(fields));
  const { rows, weights, columns } = input;
  if (weights)
    fields.splice(
      2,
      0,
      field('weight', ({ members }) => rounded(members.reduce((sum, point) => sum + weights[point], 0))),
    );
  const north = columns.indexOf(placeFeatures(input)?.[0].column.name ?? '');
  return zonesText(
    fields,
    clusters.map(({ members, center }) => ({
      places: Array.from(members, (point) => placeOf(rows[point])).filter((place) => place !== undefined),
      center: center && north >= 0 ? [wrapped(center[1 - north]), center[north]] : undefined,
    })),
  );
}
