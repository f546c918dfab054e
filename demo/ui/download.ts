import { element } from './dom.ts';

/** A browser may start to read a download well after the click. */
const URL_LIFE_MS = 60_000;

export async function download(name: string, contents: Blob | Promise<Blob>): Promise<void> {
  // With no type, a browser may add an extension of its own.
  const href = URL.createObjectURL(new Blob([await contents], { type: 'application/octet-stream' }));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}
