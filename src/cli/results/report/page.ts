/** `--report`: one HTML file that loads nothing and runs nothing. */
import { basename } from 'node:path';
import { version } from '../../../../package.json';
import { alternativeTitle, STABILITY } from '../../../methods/catalog/words.ts';
import type { Branches } from '../../../table/describe/dendrogram.ts';
import { counted, percent, whole } from '../../../table/describe/figures.ts';
import { markOf } from '../../../table/describe/marks.ts';
import palette from '../../../table/describe/palette.css?raw';
import type { Input } from '../../input/load.ts';
import type { Described } from '../notes.ts';
import type { Cluster, Overview } from '../overview.ts';
import { dendrogramFigure } from './dendrogram.ts';
import { Html, html } from './html.ts';
import type { Picture } from './pictures.ts';
import { marksIn, plot, swatch } from './plot.ts';
import { featureProfiles, type Marked, topicProfiles, unusedProfiles } from './profiles.ts';
import style from './report.css?raw';

export interface Findings extends Overview, Pick<Described, 'reason' | 'alternatives'> {
  /** The alternative that is shown in place of the best clustering, from 1. */
  taken?: number;
  input: Input;
  labels: Int32Array;
  pictures: Picture[];
  branches?: Branches;
  /** The method's name for people. */
  title: string;
  /** The other notes that the run printed. */
  notes: readonly string[];
}

const MOST_CLUSTERS = 200;
const MOST_SHARES = 12;

function sizeTable(shown: readonly Marked[], { clusters, labels }: Findings): Html {
  const total = (some: readonly Cluster[]): number =>
    some.reduce((sum, { members }) => sum + members.length, 0);
  const rest = clusters.length - shown.length;
  const noise = labels.length - total(clusters);
  const most = Math.max(...shown.map(({ members }) => members.length));
  const rated = clusters.length > 1 && clusters[0].stability !== undefined;
  const row = (name: Html, size: number, bar = 0, description = '', stability?: number): Html =>
    html`<tr><th scope="row">${name}<td>${whole(size)}<td>${percent(size / labels.length)}<td class="bar"><i style="width:${bar.toFixed(1)}%"></i>${rated && html`<td>${stability?.toFixed(2) ?? ''}`}<td class="description">${description}\n`;
  const rows = shown.map(({ label, mark, members: { length }, description, stability }) =>
    row(
      html`${swatch(mark)} <a href="#cluster-${label}">Cluster ${label}</a>`,
      length,
      (100 * length) / most,
      description,
      stability,
    ),
  );
  if (rest > 0) rows.push(row(html`${counted(rest, 'smaller cluster')}`, total(clusters) - total(shown)));
  if (noise > 0) rows.push(row(html`${swatch(markOf(-1))} Noise`, noise));
  return html`<table class="sizes"><tr><th>Cluster<th>Rows<th>Share<td>${rated && html`<th>Stability`}<th class="description">What sets it apart
${rows}</table>${rated && html`<p>${STABILITY}</p>`}`;
}

function alternativeList({ alternatives = [], taken, labels }: Findings): Html | false {
  const items = alternatives.map((each, at) => {
    const shares = Array.from(each.sizes.toSorted().reverse(), (size) => percent(size / labels.length));
    const listed = shares.slice(0, MOST_SHARES).join(', ') + (shares.length > MOST_SHARES ? ', ...' : '');
    const how = at + 1 === taken ? 'shown here' : html`<code>--alternative ${at + 1}</code>`;
    return html`<li>${alternativeTitle(each)}, with ${listed} of the rows: ${how}\n`;
  });
  return (
    items.length > 0 &&
    html`<h2>Other ways to group the rows</h2>
<section><ul>${items}${Boolean(taken) && html`<li>The best clustering: leave out <code>--alternative</code>`}</ul></section>`
  );
}

export function reportText(findings: Findings): string {
  const { input, labels, clusters, used, unused, title, notes, branches } = findings;
  const { metric } = input;
  const name = input.file === '-' ? 'standard input' : basename(input.file);
  const largest = clusters.toSorted((a, b) => b.members.length - a.members.length).slice(0, MOST_CLUSTERS);
  const markFor = marksIn(findings.pictures[0], labels, clusters.length);
  const shown = largest
    .toSorted((a, b) => a.label - b.label)
    .map((each) => ({ ...each, mark: markFor(each.label) }));
  const metricName =
    typeof metric === 'object'
      ? 'quadratic'
      : metric.replace(/^(e|ma|ham|j)/, (start) => start[0].toUpperCase() + start.slice(1));
  const others = shown.length > 0 && unused.length > 0 && unusedProfiles(shown, unused);
  // A few unused columns were probably held back for comparison, so they are shown near the top.
  const few = unused.length <= 8;
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Clusters of ${name}</title>
<style>${new Html(palette + style)}</style>
<main>
<h1>Clusters of ${name}</h1>
<p>${title}, ${input.distances ? 'given distances' : `${metricName} metric`}: ${counted(clusters.length, 'cluster')} in ${counted(labels.length, 'row')}.${findings.reason && html`<br>${findings.reason}`}</p>
<section>${sizeTable(shown, findings)}</section>
${few && others}
${branches && dendrogramFigure(branches, (point) => (input.distances ? input.columns[point] : `row ${input.rows[point] + 1}`), markFor)}
${plot(findings.pictures, { labels, clusters: largest, markFor })}
${shown.length > 0 && (shown[0].topic ? topicProfiles(shown) : featureProfiles(shown, used, input))}
${!few && others}
${alternativeList(findings)}
<h2>The run</h2>
<section><ul>${[...input.notes, ...notes].map((note) => html`<li>${note}\n`)}</ul></section>
<p>Made by forel ${version}.</p>
</main>
</html>
`.markup;
}
