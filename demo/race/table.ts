/** The race's results in words and figures. */
import { counted, whole } from '../../src/table/describe/figures.ts';
import { element } from '../ui/dom.ts';
import { duration } from '../ui/format.ts';
import { nameOf, type Race, type Result } from './race.ts';
import { lanesOf } from './tasks.ts';

const note = (text: string): HTMLElement => element('small', {}, text);

function describe(result: Result, race: Race): (Node | string)[] {
  if (result.status === 'stopped') return ['stopped', note(`over ${race.rules.limitSeconds}\u00a0s`)];
  if (result.status !== 'finished') return [result.status];
  const { milliseconds, agreement } = result;
  const time = milliseconds < 1 ? `${milliseconds.toPrecision(2)}\u00a0ms` : duration(milliseconds);
  if (!agreement) return [time];
  if (agreement.equal) return [time, note('✓\u00a0equal')];
  // Rounded down, so that labels that differ never show an index of 1.
  const index = (Math.floor(1e4 * agreement.adjustedRand) / 1e4).toFixed(4);
  return [time, element('small', { className: 'race-differ' }, `differ, ARI\u00a0${index}`)];
}

export function tableOf(race: Race): HTMLElement[] {
  const lanes = lanesOf(race.rules.task);
  const heads = ['Points', ...lanes.map((lane) => nameOf(lane, race))];
  const rows = [...new Set(race.results.map(({ size }) => size))].map((size) => {
    const cells = lanes.map((lane) => {
      const result = race.results.find((each) => each.lane === lane && each.size === size);
      return element('td', {}, ...(result ? describe(result, race) : []));
    });
    return element('tr', {}, element('th', { scope: 'row' }, whole(size)), ...cells);
  });
  return [
    element('thead', {}, element('tr', {}, ...heads.map((head) => element('th', { scope: 'col' }, head)))),
    element('tbody', {}, ...rows),
  ];
}

/** Why a contestant left the race. For the time limit, its cell in the table says so. */
export function reasonsOf(race: Race): string[] {
  return race.results.flatMap((result) =>
    'reason' in result
      ? `${nameOf(result.lane, race)}, ${result.status} at ${counted(result.size, 'point')}: ${result.reason}`
      : [],
  );
}

/** How the race ended, and whether the labels agreed. */
export function statusOf(race: Race): string {
  return `${race.ending ?? 'The race is still running.'} ${verdictOf(race)}`;
}

export function verdictOf({ results }: Race): string {
  const checks = results.flatMap((result) => ('agreement' in result && result.agreement) || []);
  const differing = checks.filter(({ equal }) => !equal).length;
  if (checks.length === 0) return 'No labels were compared.';
  const all = counted(checks.length, 'comparison');
  return differing === 0
    ? `The labels were equal in ${checks.length > 1 ? 'all ' : ''}${all}.`
    : `The labels differed in ${differing} of ${all}.`;
}
