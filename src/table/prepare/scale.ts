/** How each feature is scaled, so that none decides the clusters by its unit alone. */
import { type ColumnScale, scaleValue, UNSCALED, unscaleValue } from '../../model/recipe.ts';
import { listNames } from '../columns.ts';
import type { Column } from '../table.ts';
import { type Group, groupsOf } from './kinds.ts';
import { isFlag, isRoundingNoise, measureSpread, type Spread, smallAmount } from './spread.ts';
import type { Variable } from './variables.ts';

export const SCALES = ['auto', 'standard', 'none'] as const;

export type Scale = (typeof SCALES)[number];

/**
 * Columns are standardised if their standard deviations differ by more than this ratio, since the widest would
 * dominate.
 */
const GREATEST_RATIO = 10;

/** Columns that share a unit. */
interface Block {
  members: Variable[];
  unit: number;
  flag?: boolean;
  log?: number;
}

function spreadOf(values: Float64Array): Spread {
  const spread = measureSpread(values);
  return isRoundingNoise(values) ? { ...spread, deviation: 0 } : spread;
}

function logOf(values: Float64Array, log?: number): Float64Array {
  return log === undefined ? values : values.map((value) => scaleValue(value, { ...UNSCALED, log }));
}

function rootMeanSquare(values: number[]): number {
  const most = values.reduce((a, b) => Math.max(a, b), 0);
  return (
    most && most * Math.sqrt(values.reduce((sum, value) => sum + (value / most) ** 2, 0) / values.length)
  );
}

/**
 * The divisor for a 0/1 flag: its standard deviation, until under about a fifth of the rows differ from the rest. Rarer
 * flags get a larger divisor, and so count less.
 */
function flagUnit(deviation: number): number {
  return deviation && Math.max(deviation, 0.06 / deviation ** 2);
}

function blocksOf({ kind }: Group, members: Variable[]): Block[] {
  const deviations = members.map(({ values }) => spreadOf(values).deviation);
  const varying = deviations.filter((deviation) => deviation > 0).sort((a, b) => a - b);
  const mixed =
    kind === 'nameless' && varying[varying.length - 1] > GREATEST_RATIO * varying[(varying.length - 1) >> 1];
  const flags = kind === 'series' && members.every(({ values }) => isFlag(values));
  if (kind !== 'single' && !mixed && !flags) return [{ members, unit: rootMeanSquare(varying) }];
  return members.map((member, at) => {
    const { values } = member;
    if (isFlag(values)) return { members: [member], unit: flagUnit(deviations[at]), flag: true };
    const log = smallAmount(values);
    return {
      members: [member],
      unit: log ? measureSpread(logOf(values, log)).deviation : deviations[at],
      log,
    };
  });
}

/** For each category, the unit that gives its levels a variance of 1 together. Two levels then act as a flag does. */
function categoryUnits(variables: readonly Variable[]): Map<Column, number> {
  const variances = new Map<Column, number>();
  for (const { column, level, values } of variables) {
    if (level !== undefined)
      variances.set(column, (variances.get(column) ?? 0) + measureSpread(values).deviation ** 2);
  }
  return new Map(
    Array.from(variances, ([column, sum]) => [column, Math.SQRT2 * flagUnit(Math.sqrt(sum / 2)) || 1]),
  );
}

/** The scales of the measurements under `'auto'`, or none if they may stay as they are. */
function autoScales(measured: Variable[], forced: boolean, notes: string[]): Map<Variable, ColumnScale> {
  const byColumn = new Map(measured.map((variable) => [variable.column, variable]));
  const blocks = groupsOf([...byColumn.keys()]).flatMap((group) =>
    blocksOf(
      group,
      group.columns.flatMap((column) => byColumn.get(column) ?? []),
    ),
  );
  const widest = blocks.reduce((most, { unit, flag }) => Math.max(most, flag ? 0 : unit), 0);
  const unequal = blocks.some(({ unit }) => unit > 0 && widest > GREATEST_RATIO * unit);
  const logged = blocks.flatMap(({ log, members }) => (log ? members[0].column : []));
  if (blocks.length === 0 || (!unequal && !forced && logged.length === 0)) return new Map();

  const logs = logged.length > 0 ? `, after a logarithm of the heavy-tailed ${listNames(logged, 3)}` : '';
  notes.push(`Standardised the columns${logs}; --scale none keeps their units.`);
  return new Map(
    blocks.flatMap(({ members, unit, log }) =>
      members.map((member): [Variable, ColumnScale] => [
        member,
        { offset: measureSpread(logOf(member.values, log)).mean, unit: unit || 1, ...(log && { log }) },
      ]),
    ),
  );
}

/**
 * Each variable's scale, or undefined if the points stay in the file's units. `variables` hold only the rows to be
 * clustered.
 */
export function chooseScaling(
  variables: Variable[],
  scale: Scale,
  notes: string[],
): ColumnScale[] | undefined {
  const measured = variables.filter(({ level }) => level === undefined);
  const units = categoryUnits(variables);
  const scales =
    scale === 'auto' ? autoScales(measured, units.size > 0, notes) : new Map<Variable, ColumnScale>();
  if (scale === 'standard') {
    notes.push('Standardised the columns.');
    for (const variable of measured) {
      const { mean, deviation } = spreadOf(variable.values);
      scales.set(variable, { offset: mean, unit: deviation || 1 });
    }
  }
  if (scales.size + units.size === 0) return undefined;
  const typical =
    scales.size > 0 ? 1 : rootMeanSquare(measured.map(({ values }) => spreadOf(values).deviation)) || 1;
  return variables.map((variable) => {
    const unit = units.get(variable.column);
    return unit ? { offset: 0, unit: unit / typical } : (scales.get(variable) ?? UNSCALED);
  });
}

/** The fill value that favours no cluster: the mean, taken on the logarithms if the column is log-scaled. */
export function neutralValue(values: Float64Array, scale?: ColumnScale): number {
  return scale?.log ? unscaleValue(0, scale) : measureSpread(values).mean;
}
