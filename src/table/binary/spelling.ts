/** Exact text for the types that JavaScript has no value for. A tick is 10^-`digits` seconds. */
import { wkbToGeojson } from 'hyparquet/src/wkb.js';
import { Spelt, spell } from '../table.ts';

/** The calendar repeats every 400 years, which have this many days. */
const CYCLE_DAYS = 146_097n;
const DAY_SECONDS = 86_400n;

const pad = (value: bigint | number, width: number): string => String(value).padStart(width, '0');
const modulo = (a: bigint, b: bigint): bigint => ((a % b) + b) % b;

/** `units` x 10^-`scale`, with every digit. */
function decimalText(units: bigint, scale: number): string {
  if (units < 0n) return `-${decimalText(-units, scale)}`;
  if (scale <= 0) return String(units * 10n ** BigInt(-scale));
  const digits = pad(units, scale + 1);
  return `${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

export function decimalOf(units: bigint, scale: number): Spelt {
  const text = decimalText(units, scale);
  return new Spelt(text, Number(text));
}

function clockText(ticks: bigint, digits: number): string {
  if (ticks < 0n) return `-${clockText(-ticks, digits)}`;
  const second = 10n ** BigInt(digits);
  const [seconds, rest] = [ticks / second, ticks % second];
  const clock = [seconds / 3600n, (seconds / 60n) % 60n, seconds % 60n].map((part) => pad(part, 2)).join(':');
  return rest ? `${clock}.${pad(rest, digits)}` : clock;
}

/** A time of day or a duration, as hh:mm:ss. A duration's hours may pass 24. */
export function timeOf(ticks: bigint | number, digits: number, kind: Spelt['kind'] = 'time'): Spelt {
  return new Spelt(clockText(BigInt(ticks), digits), Number(ticks), kind);
}

/** ISO 8601, from days since 1970. It also holds for the years that a `Date` does not reach. */
export function dateText(days: bigint): string {
  const within = modulo(days, CYCLE_DAYS);
  const date = new Date(Number(within * DAY_SECONDS) * 1000);
  const year = date.getUTCFullYear() + 400 * Number((days - within) / CYCLE_DAYS);
  return `${year < 0 ? '-' : ''}${pad(Math.abs(year), 4)}${date.toJSON().slice(4, 10)}`;
}

/** ISO 8601, from ticks since 1970. One with a zone is in UTC and ends in Z; one without is a bare date at midnight. */
export function timestampText(ticks: bigint, digits: number, zoned = false): string {
  const day = DAY_SECONDS * 10n ** BigInt(digits);
  const time = modulo(ticks, day);
  const date = dateText((ticks - time) / day);
  return time || zoned ? `${date}T${clockText(time, digits)}${zoned ? 'Z' : ''}` : date;
}

/** ISO 8601. Months, days and seconds are kept apart, as months and days vary in length. */
export function intervalText(months: number, days: number, ticks: number, digits: number): string {
  return `P${months}M${days}DT${decimalText(BigInt(ticks), digits)}S`;
}

export function uuidText(bytes: Uint8Array): string {
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export function jsonOf(text: string): Spelt | string {
  try {
    return new Spelt(text, JSON.parse(text));
  } catch {
    return text;
  }
}

/**
 * Converts well-known binary to GeoJSON. GeoJSON lacks curves and M coordinates, so a curve stays as bytes, and a shape
 * with M is written back as its bytes.
 */
export function geometryOf(bytes: Uint8Array): unknown {
  try {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const shape = wkbToGeojson({ view, offset: 0 });
    const code = view.getUint32(1, bytes[0] === 1);
    // ISO adds 1000 to a shape's code for heights, 2000 for measures and 3000 for both.
    return code < 2000 ? shape : code < 4000 ? new Spelt(spell(bytes), shape) : bytes;
  } catch {
    return bytes;
  }
}

/** Converts a non-null value as its library decoded it. Undefined means that no conversion is needed. */
// biome-ignore lint/suspicious/noExplicitAny: the file's schema says what each value is
export type Convert = ((value: any) => unknown) | undefined;

export function converted(convert: Convert, value: unknown): unknown {
  return convert && value !== null && value !== undefined ? convert(value) : value;
}

export function eachItem(convert: Convert): NonNullable<Convert> {
  return (list: Iterable<unknown>) => Array.from(list, (item) => converted(convert, item));
}

export function eachField(converts: [name: string, Convert][]): Convert {
  if (!converts.some(([, convert]) => convert)) return undefined;
  return (record: Record<string, unknown>) =>
    Object.fromEntries(converts.map(([name, convert]) => [name, converted(convert, record[name])]));
}
