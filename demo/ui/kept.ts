/** A value that outlasts a reload of this tab. A browser that forbids storage just forgets it. */
export function kept<T>(name: string): { read(): T | undefined; write(value: T): void } {
  const key = `forel ${name}`;
  return {
    read() {
      try {
        return JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined;
      } catch {
        return undefined;
      }
    },
    write(value) {
      try {
        sessionStorage.setItem(key, JSON.stringify(value));
      } catch {}
    },
  };
}
