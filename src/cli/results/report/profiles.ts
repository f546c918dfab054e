/** The report's tables of what each cluster is like. */

import { counted, figure } from '../../../table/describe/figures.ts';
import type { Mark } from '../../../table/describe/marks.ts';
import { inUnits, stepOf } from '../../../table/describe/phrases.ts';
import { mostTelling, type Profile } from '../../../table/describe/profiles.ts';
import type { Column } from '../../../table/table.ts';
import type { Input } from '../../input/load.ts';
import type { Cluster } from '../overview.ts';
import { type Html, html } from './html.ts';
import { swatch } from './plot.ts';

export interface Marked extends Cluster {
  mark: Mark;
}

const MOST_FEATURES = 8;
const MOST_UNUSED = 30;
/** The shift, in standard deviations, that fills a bar. */
const FULL_SHIFT = 2.5;

function statsRow(profile: Profile, label: number): Html {
  const { column, level, isShare, overall, stats } = profile;
  const { mean, deviation, shift } = stats[label];
  const step = stepOf(profile, deviation);
  const width = 50 * Math.min(1, Math.abs(shift) / FULL_SHIFT);
  const place = `width:${width.toFixed(1)}%;margin-left:${(shift < 0 ? 50 - width : 50).toFixed(1)}%`;
  const name = level === undefined ? column.name : `${column.name}: ${level}`;
  const spread = !isShare && html` <small>± ${figure(deviation, step)}</small>`;
  return html`<tr><th scope="row">${name}<td>${inUnits(profile, mean, step)}${spread}<td>${inUnits(profile, overall.mean, step)}<td class="bar shift" title="${figure(shift, 0.1)} standard deviations"><i style="${place}"></i>\n`;
}

export function featureProfiles(
  shown: readonly Marked[],
  used: Profile[],
  { rows, columns, weights }: Input,
): Html {
  const cards = shown.map(
    ({ label, mark, members, central, description }) =>
      html`<article id="cluster-${label}"><h3>${swatch(mark)} Cluster ${label} <small>${counted(members.length, 'row')}</small></h3>
<p class="description">${description}</p>
<table><tr><th>Column<th>Mean or share<th>All rows<th class="middle">Difference
${mostTelling(used, label)
  .slice(0, MOST_FEATURES)
  .map((profile) => statsRow(profile, label))}</table>
<p>Most central rows: ${central.map((point) => rows[point] + 1).join(', ')}</p></article>\n`,
  );
  const some = columns.length > MOST_FEATURES ? `The ${MOST_FEATURES} features` : 'The features';
  return html`<h2>Profiles</h2>
<p>${some} that set each cluster apart, the most telling first, in the file's units and ± their standard deviation. A bar is the difference from all rows; a full one is ${FULL_SHIFT} standard deviations or more.${weights && ' Each row counts once here, whatever its weight.'} Rows count from 1, without the header.</p>
<div class="cards">${cards}</div>`;
}

export function topicProfiles(shown: readonly Marked[]): Html {
  const cards = shown.map(
    ({ label, mark, members, topic }) =>
      html`<article id="cluster-${label}"><h3>${swatch(mark)} Cluster ${label} <small>${counted(members.length, 'row')}</small></h3>
<p class="description">${topic?.words.join(', ')}</p>
<ul>${topic?.texts.map((text) => html`<li dir="auto">${text}\n`)}</ul></article>\n`,
  );
  return html`<h2>Topics</h2>
<p>The words that set each cluster apart, the most telling first, and its most central texts.</p>
<div class="cards">${cards}</div>`;
}

/** A row for each cluster, and a column for each level or for the mean. */
function unusedCard(shown: readonly Marked[], profiles: Profile[]): Html {
  const cell = (profile: Profile, { mean, shift = 0 }: { mean: number; shift?: number }): Html => {
    const shade = shift >= 0.1 && html` style="--shade:${Math.round(Math.min(45, 10 + 25 * shift))}%"`;
    return html`<td${shade}>${Number.isNaN(mean) ? '–' : inUnits(profile, mean, stepOf(profile) / 10)}`;
  };
  const rows = shown.map(
    ({ label, mark }) =>
      html`<tr><th scope="row">${swatch(mark)} Cluster ${label}${profiles.map((each) => cell(each, each.stats[label]))}\n`,
  );
  return html`<article${profiles.length > 3 && html` class="wide"`}><h3>${profiles[0].column.name}</h3>
<table class="shares"><tr><td>${profiles.map(({ level, isShare }) => html`<th>${level ?? (isShare ? 'Share' : 'Mean')}`)}
${rows}<tr><th scope="row">All rows${profiles.map((each) => cell(each, each.overall))}</table></article>\n`;
}

export function unusedProfiles(shown: readonly Marked[], unused: Profile[]): Html {
  const byColumn = new Map<Column, Profile[]>();
  for (const profile of unused)
    byColumn.set(profile.column, [...(byColumn.get(profile.column) ?? []), profile]);
  const explained = (profiles: Profile[]): number =>
    Math.max(
      ...profiles.map(({ stats }) =>
        shown.reduce((sum, { label, members }) => sum + members.length * stats[label].shift ** 2, 0),
      ),
    );
  const ranked = [...byColumn.values()].sort((a, b) => explained(b) - explained(a));
  const more = ranked.length > MOST_UNUSED && ` --summary has all ${ranked.length}.`;
  return html`<h2>Other columns</h2>
<p>These took no part in the clustering. Those that differ most between clusters come first, and a shaded figure is above that of all rows.${more}</p>
<div class="cards">${ranked.slice(0, MOST_UNUSED).map((profiles) => unusedCard(shown, profiles))}</div>`;
}
