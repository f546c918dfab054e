/** `--report`: one HTML file that loads nothing and runs nothing. */
import { basename } from 'node:path';
import { version } from '../../../../package.json';
import { counted, figure, percent, whole } from '../../../describe/figures.ts';
import palette from '../../../describe/palette.css?raw';
import { profileClusters, type Trait, tellingColumns } from '../../../describe/profiles.ts';
import type { Spread } from '../../../table/scale.ts';
import type { Metric } from '../../../types.ts';
import type { Input } from '../../input/load.ts';
import type { Cluster } from '../overview.ts';
import { Html, html } from './html.ts';
import { plot, swatch } from './plot.ts';
import style from './report.css?raw';

export interface Findings {
  input: Input;
  labels: Int32Array;
  clusters: readonly Cluster[];
  metric?: Metric;
  /** The method's name for people. */
  title: string;
  /** What else the user was told of the run. */
  notes: readonly string[];
}

const MOST_CLUSTERS = 200;
const MOST_TRAITS = 8;
/** The shift, in standard deviations, that fills a bar. */
const FULL_SHIFT = 2.5;

function sizeTable(shown: readonly Cluster[], { clusters, labels }: Findings): Html {
  const total = (some: readonly Cluster[]): number =>
    some.reduce((sum, { members }) => sum + members.length, 0);
  const rest = clusters.length - shown.length;
  const noise = labels.length - total(clusters);
  const most = Math.max(...shown.map(({ members }) => members.length));
  const row = (name: Html, size: number, bar = 0): Html =>
    html`<tr><th scope="row">${name}<td>${whole(size)}<td>${percent(size / labels.length)}<td class="bar"><i style="width:${bar.toFixed(1)}%"></i>\n`;
  const rows = shown.map(({ label, members: { length } }) =>
    row(
      html`${swatch(label)} <a href="#cluster-${label}">Cluster ${label}</a>`,
      length,
      (100 * length) / most,
    ),
  );
  if (rest > 0) rows.push(row(html`${counted(rest, 'smaller cluster')}`, total(clusters) - total(shown)));
  if (noise > 0) rows.push(row(html`${swatch(-1)} Noise`, noise));
  return html`<table class="sizes"><tr><th>Cluster<th>Rows<th>Share<td>
${rows}</table>`;
}

function traitRow(name: string, { mean, deviation, shift }: Trait, overall: Spread): Html {
  // A tight cluster needs more digits than the whole.
  const step = Math.max(Math.min(deviation, overall.deviation), overall.deviation / 1000) / 10;
  const width = 50 * Math.min(1, Math.abs(shift) / FULL_SHIFT);
  const place = `width:${width.toFixed(1)}%;margin-left:${(shift < 0 ? 50 - width : 50).toFixed(1)}%`;
  return html`<tr><th scope="row">${name}<td>${figure(mean, step)} <small>± ${figure(deviation, step)}</small><td>${figure(overall.mean, step)}<td class="bar shift" title="${figure(shift, 0.1)} standard deviations"><i style="${place}"></i>\n`;
}

/** Longitudes within half a turn of their cluster's centre, so that 179 and -179 do not average to 0. */
function unwrapped({ data }: Input['points'], clusters: readonly Cluster[]): Input['points'] {
  const copy = data.slice();
  for (const { members, center } of clusters) {
    if (!center) continue;
    for (const point of members)
      copy[2 * point + 1] -= 360 * Math.round((data[2 * point + 1] - center[1]) / 360);
  }
  return { data: copy, dimensions: 2 };
}

function profileCards(shown: readonly Cluster[], { input, metric }: Findings): Html[] {
  const { scaling, columns, rows } = input;
  const points = metric === 'haversine' ? unwrapped(input.points, shown) : input.points;
  const { overall, clusters } = profileClusters(
    points,
    shown.map(({ members }) => members),
    scaling,
  );
  return shown.map(({ label, members, central }, at) => {
    const traits = tellingColumns(clusters[at], MOST_TRAITS).map((c) =>
      traitRow(columns[c], clusters[at][c], overall[c]),
    );
    return html`<article id="cluster-${label}"><h3>${swatch(label)} Cluster ${label} <small>${counted(members.length, 'row')}</small></h3>
<table><tr><th>Column<th>Mean <small>± sd</small><th>All rows<th class="middle">Difference
${traits}</table>
<p>Most central rows: ${central.map((point) => rows[point] + 1).join(', ')}</p></article>\n`;
  });
}

export function reportText(findings: Findings): string {
  const { input, labels, clusters, metric, title, notes } = findings;
  const name = input.file === '-' ? 'standard input' : basename(input.file);
  const largest = clusters.toSorted((a, b) => b.members.length - a.members.length).slice(0, MOST_CLUSTERS);
  const shown = largest.toSorted((a, b) => a.label - b.label);
  const metricName = typeof metric === 'object' ? 'quadratic' : (metric ?? 'Euclidean');
  const some = input.columns.length > MOST_TRAITS ? `The ${MOST_TRAITS} columns` : 'The columns';
  const profiles = html`<h2>Profiles</h2>
<p>${some} that set each cluster apart, the most telling first, in the file's units. A bar is the difference from the mean of all rows; a full one is ${FULL_SHIFT} standard deviations or more.${input.weights && ' Each row counts once here, whatever its weight.'} Rows count from 1, without the header.</p>
<div class="cards">${profileCards(shown, findings)}</div>`;
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Clusters of ${name}</title>
<style>${new Html(palette + style)}</style>
<main>
<h1>Clusters of ${name}</h1>
<p>${title}, ${metricName} metric: ${counted(clusters.length, 'cluster')} in ${counted(labels.length, 'row')}.</p>
${plot(input, labels, largest, metric)}
<h2>Sizes</h2>
<section>${sizeTable(shown, findings)}</section>
${shown.length > 0 && profiles}
<h2>The run</h2>
<section><ul>${[...input.notes, ...notes].map((note) => html`<li>${note}\n`)}</ul></section>
<p>Made by forel ${version}.</p>
</main>
</html>
`.markup;
}
