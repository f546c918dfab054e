/** Explore's settings, kept in the address after "#explore?". */
import { byId } from '../../ui/dom.ts';
import { kept } from '../../ui/kept.ts';

const PREFIX = '#explore';
/** For a reload in another view, whose address has none. */
const latest = kept<string>('explore');

const isShown = (): boolean => location.hash === '' || location.hash.startsWith(PREFIX);

export function readLink(): URLSearchParams {
  return new URLSearchParams((isShown() && location.hash.slice(PREFIX.length + 1)) || latest.read());
}

export function writeLink(settings: URLSearchParams): void {
  const hash = `${PREFIX}?${settings}`;
  latest.write(String(settings));
  byId('tab-explore', HTMLAnchorElement).href = hash;
  if (isShown()) history.replaceState(null, '', hash);
}

/** Calls `apply` when the address comes to hold other settings, as when a link is pasted. */
export function onLink(apply: () => void): void {
  addEventListener('hashchange', () => {
    const written = byId('tab-explore', HTMLAnchorElement).hash;
    if (location.hash.startsWith(`${PREFIX}?`) && location.hash !== written) apply();
  });
}
