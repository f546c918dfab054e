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

/** By their decimals. Making a format takes far longer than using one. */
const formats: Intl.NumberFormat[] = [];

function withDecimals(decimals: number): Intl.NumberFormat {
  formats[decimals] ??= new Intl.NumberFormat('en', {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: 'negative',
  });
  return formats[decimals];
}

/** With the digits that tell apart values about `step` from each other. */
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

/** A lone value, which has no neighbours to set its digits by. */
export function rounded(value: number): string {
  return (Number.isSafeInteger(value) ? whole(value) : value.toPrecision(5)).replace(/^-/, '−');
}
