/** Keeps the address, after "#explore?", in step with the state. */
import { byId } from '../../ui/dom.ts';
import { kept } from '../../ui/kept.ts';
import { addressed, type State } from '../state/state.ts';
import type { Action } from '../state/update.ts';

const PREFIX = '#explore';
/** For a reload in another view, whose address has no settings of Explore's. */
const latest = kept<string>('explore');
/** Files do not outlast a reload, so the history's entries say which load of the page they belong to. */
const LOAD = performance.timeOrigin;

const isShown = (): boolean => location.hash === '' || location.hash.startsWith(PREFIX);
const query = (): string => (isShown() ? location.hash.slice(PREFIX.length + 1) : '');
const keyInHistory = (): string | undefined => (history.state?.load === LOAD ? history.state.key : undefined);

export function firstLink(): string {
  return query() || (latest.read() ?? '');
}

/** A file has no link, so its entry in the history holds its key. */
export function showAddress(state: State): void {
  const { key, link } = addressed(state);
  const hash = `${PREFIX}?${link}`;
  latest.write(link);
  byId('tab-explore', HTMLAnchorElement).href = hash;
  if (isShown() && (location.hash !== hash || keyInHistory() !== key))
    history.replaceState({ load: LOAD, key }, '', hash);
}

/** What to do after Back, Forward or a pasted link, if the address now stands for something else. */
export function actionOfAddress(state: State): Action | undefined {
  const { key, link } = addressed(state);
  if (query()) return query() === link ? undefined : { type: 'link', link: query() };
  const wanted = isShown() && keyInHistory();
  return wanted && wanted !== key ? { type: 'choose', key: wanted } : undefined;
}
