export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)}\u00a0s`;
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)}\u00a0ms`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `minClusterSize` as "Min cluster size". A one-letter name is a symbol, and keeps its case. */
export function inWords(name: string): string {
  return name.length === 1 ? name : capitalised(name.replace(/[A-Z]/g, ' $&').toLowerCase());
}
