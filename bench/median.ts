/** The middle item by `key`, the greater of two. */
export function median<T>(items: T[], key: (item: T) => number = Number): T {
  return items.toSorted((a, b) => key(a) - key(b))[items.length >> 1];
}
