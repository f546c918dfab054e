import * as Plot from '@observablehq/plot';
import type { Reading } from './film.ts';

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** Charts the readings of this name to fill `box`: bold up to `now`, and faint after. */
export function plotTrace(all: Reading[], name: string, now: Reading | undefined, box: HTMLElement): Element {
  const readings = all.filter((reading) => reading.name === name);
  const past = readings.filter(({ at }) => now && at <= now.at);
  const place = { x: 'at', y: 'value' };
  const line = { ...place, z: ({ stretch }: Reading) => stretch ?? 0 };
  const span = readings[readings.length - 1].at - readings[0].at;
  return Plot.plot({
    width: box.clientWidth,
    height: box.clientHeight,
    marginTop: 10,
    marginBottom: 34,
    marginLeft: 42,
    style: { fontSize: '11px' },
    ariaLabel: `Chart of ${name}`,
    x: { label: readings[0].axis, ticks: Math.max(1, Math.min(5, span)), tickFormat: 'd', inset: 6 },
    y: {
      label: null,
      ticks: 4,
      tickFormat: (value: number) => COMPACT.format(value).replace('-', '−'),
      grid: true,
      nice: true,
      zero: true,
    },
    marks: [
      Plot.line(readings, { ...line, stroke: 'var(--edge)', strokeOpacity: 0.5 }),
      Plot.line(past, { ...line, stroke: 'var(--accent)', strokeWidth: 2 }),
      readings.length <= 80 ? Plot.dot(past, { ...place, r: 2, fill: 'var(--accent)' }) : null,
      Plot.dot(past.slice(-1), { ...place, r: 4, fill: 'var(--ink)' }),
    ],
  });
}
