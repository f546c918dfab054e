/** From an option's text to its value. */

import { InvalidArgumentError } from 'commander';
import type { Metric } from '../../base/types.ts';
import type { MethodEntry, NumberOption } from '../../methods/catalog/types.ts';
import { isPlain } from '../../space/geometry.ts';
import { parseNumber } from '../../table/numbers.ts';
import { METRES, splitUnit } from '../../table/prepare/places.ts';
import type { Length } from '../commands/lengths.ts';

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function readNumber(
  { kind, min = -Infinity, auto }: Pick<NumberOption, 'kind' | 'min' | 'auto'>,
  text: string,
): number {
  const value = /^[-+]?inf(inity)?$/i.test(text)
    ? Number(text.replace(/inf.*/i, 'Infinity'))
    : parseNumber(text, '.');
  if (value >= min && (kind !== 'integer' || Number.isInteger(value))) return value;
  const bound = min > -Infinity ? ` of at least ${min}` : '';
  if (kind === 'numbers') throw new InvalidArgumentError(`Give numbers${bound}, with commas between them.`);
  throw new InvalidArgumentError(
    `Give a ${kind === 'integer' ? 'whole ' : ''}number${bound}${auto ? ', or auto' : ''}.`,
  );
}

export function readLength(entry: NumberOption, text: string): Length {
  const units = [...Object.keys(METRES), 'sd'];
  const [digits, unit] = splitUnit(text);
  if (unit === undefined) return readNumber(entry, text);
  if (units.includes(unit)) return { value: readNumber(entry, digits), unit };
  throw new InvalidArgumentError(`Give a number, alone or with one of the units ${units.join(', ')}.`);
}

export function readMetric({ metrics }: MethodEntry, text: string): Metric {
  if (isPlain(text) && !metrics.includes(text))
    throw new InvalidArgumentError(
      'This method needs means or coordinates; reference-sets, tree-cut, hdbscan and linkage --method average take that metric.',
    );
  try {
    return metrics.find((name) => name === text) ?? { quadratic: [...JSON.parse(text).quadratic] };
  } catch {
    throw new InvalidArgumentError(
      `Give ${metrics.join(', ')}, or JSON such as {"quadratic":[[2,0],[0,1]]}.`,
    );
  }
}

export function readDelimiter(text: string): string {
  const delimiter = text.replace(/^(tab|\\t)$/, '\t').replace(/^space$/, ' ');
  if (/^[\t -~]$/.test(delimiter) && !/["\w.-]/.test(delimiter)) return delimiter;
  throw new InvalidArgumentError('Give one mark such as ; or |, or tab, or space.');
}

export function readSeconds(text: string): number {
  const seconds = parseNumber(text, '.');
  if (seconds > 0) return seconds;
  throw new InvalidArgumentError('Give a number of seconds above 0.');
}
