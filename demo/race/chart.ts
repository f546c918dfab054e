import * as Plot from '@observablehq/plot';
import { whole } from '../../src/table/describe/figures.ts';
import { nameOf, type Race, sizesOf } from './race.ts';
import { type Lane, lanesOf } from './tasks.ts';

/** Shapes as well as colours tell the curves apart. */
const LOOKS: Record<Lane, { colour: string; symbol: Plot.SymbolName }> = {
  cpu: { colour: 'var(--cluster-0)', symbol: 'circle' },
  single: { colour: 'var(--cluster-4)', symbol: 'star' },
  webgpu: { colour: 'var(--cluster-1)', symbol: 'square' },
  reference: { colour: 'var(--cluster-2)', symbol: 'triangle' },
  peer: { colour: 'var(--cluster-3)', symbol: 'diamond' },
};

const timeTick = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${ms / 1000} s`);

/** Time against size, both on log axes. A stopped run is a cross on the time limit. */
export function plotRace(race: Race, width: number): Element {
  const limit = 1000 * race.rules.limitSeconds;
  const sizes = sizesOf(race.rules);
  const runs = race.results.flatMap((result) => {
    const { lane, size, status } = result;
    if (status !== 'finished' && status !== 'stopped') return [];
    return {
      name: nameOf(lane, race),
      size,
      status,
      time: 'milliseconds' in result ? result.milliseconds : limit,
    };
  });
  const finished = runs.filter(({ status }) => status === 'finished');
  const stopped = runs.filter(({ status }) => status === 'stopped');
  const lastLegs = stopped.flatMap((end) => runs.filter(({ name }) => name === end.name).slice(-2));
  const least = Math.floor(Math.log10(Math.min(1, ...runs.map(({ time }) => time))));
  const top = 2.5 * Math.max(limit, ...runs.map(({ time }) => time));
  const decades = Array.from({ length: Math.floor(Math.log10(top)) - least + 1 }, (_, at) =>
    Number(`1e${least + at}`),
  );
  const every = Math.ceil((sizes.length * 70) / (width - 60));
  const ticks = sizes.filter((_, at) => at % every === 0);
  const lanes = lanesOf(race.rules.task).filter((lane) => lane !== 'webgpu' || race.gpu.adapter);
  const domain = lanes.map((lane) => nameOf(lane, race));
  const place = { x: 'size', y: 'time', z: 'name' };
  return Plot.plot({
    width,
    height: Math.max(280, Math.min(420, 0.5 * width)),
    marginLeft: 54,
    marginRight: 24,
    marginTop: 28,
    marginBottom: 40,
    style: { fontSize: '12px' },
    ariaLabel: 'Time against the number of points, on log axes. The table has the same figures.',
    x: {
      type: 'log',
      domain: [sizes[0], sizes[sizes.length - 1]],
      inset: 12,
    },
    y: { type: 'log', domain: [decades[0], top] },
    color: { domain, range: lanes.map((lane) => LOOKS[lane].colour) },
    symbol: { domain, range: lanes.map((lane) => LOOKS[lane].symbol), legend: true },
    marks: [
      // As `tickFormat`, a log scale would leave some of these ticks without a label.
      Plot.axisX(ticks, { text: (size: number) => whole(size), label: 'Points' }),
      Plot.axisY(decades, { text: timeTick, label: 'Time (lower is faster)' }),
      Plot.gridX(ticks),
      Plot.gridY(decades),
      Plot.ruleY([limit], { stroke: 'var(--edge)', strokeDasharray: '4 4' }),
      Plot.text([limit], {
        y: Plot.identity,
        text: () => `Limit of ${timeTick(limit)}; × was stopped`,
        frameAnchor: 'left',
        dx: 4,
        dy: -15,
        fill: 'var(--muted)',
      }),
      Plot.line(lastLegs, { ...place, stroke: 'name', strokeDasharray: '2 4' }),
      Plot.line(finished, { ...place, stroke: 'name', strokeWidth: 2 }),
      Plot.dot(finished, { ...place, fill: 'name', symbol: 'name', r: 4.5 }),
      // Two that stop at one size must both show, so the later one steps aside.
      ...stopped.map((run, at) =>
        Plot.dot([run], {
          ...place,
          stroke: 'name',
          symbol: 'times',
          strokeWidth: 2.5,
          r: 5,
          dx: 9 * stopped.slice(0, at).filter(({ size }) => size === run.size).length,
        }),
      ),
    ],
  });
}
