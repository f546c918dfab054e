/** Numbers as the command's messages, its report and the demo show them. */

const WHOLE = new Intl.NumberFormat('en');

export function whole(value: number): string {
  return WHOLE.format(value);
}

export function counted(value: number, noun: string): string {
  return `${whole(value)} ${noun}${value === 1 ? '' : 's'}`;
}

export function percent(share: number): string {
  return share > 0 && share < 0.0005 ? '<0.1%' : `${(100 * share).toFixed(1)}%`;
}

/** Number formats, cached by their count of decimals. Making one takes far longer than using it. */
const formats: Intl.NumberFormat[] = [];

function withDecimals(decimals: number): Intl.NumberFormat {
  formats[decimals] ??= new Intl.NumberFormat('en', {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: 'negative',
  });
  return formats[decimals];
}

/** Formats a value with enough digits to distinguish values that are about `step` apart. */
export function figure(value: number, step: number): string {
  const power = Math.floor(Math.log10(step || Math.abs(value) / 1000 || 1));
  const digits = Math.min(15, Math.max(1, Math.floor(Math.log10(Math.abs(value))) - power + 1));
  const decimals = Math.max(0, -power);
  const text =
    Math.abs(value) >= 1e12 || decimals > 8
      ? value.toExponential(digits - 1)
      : withDecimals(decimals).format(value);
  return text.replace(/^-/, '−');
}

/** Formats a value that is shown alone: an integer in full, anything else to five significant digits. */
export function rounded(value: number): string {
  return (Number.isSafeInteger(value) ? whole(value) : value.toPrecision(5)).replace(/^-/, '−');
}
