/** A sample's settings as the query of a link, and back. */
import type { Sample } from '../../samples.ts';
import { offered } from '../job/offered.ts';
import {
  findsK,
  nameOf,
  optionsOf,
  type Settings,
  SHARED,
  textOf,
  withColumns,
  withText,
} from './settings.ts';

export function linkOf(shape: string, settings: Settings, backend: string): string {
  const { method, rows, shared, columns = [] } = settings;
  const link = new URLSearchParams({ shape, rows: String(rows), method });
  for (const name of optionsOf(offered(method)).map(nameOf)) {
    // An empty k is written too, since a link without k asks for the usual one.
    if (textOf(settings, name) || name === 'k') link.set(name, textOf(settings, name));
  }
  for (const name of Object.keys(SHARED)) if (shared[name]) link.set(name, shared[name]);
  if (backend !== 'auto') link.set('backend', backend);
  for (const name of columns) link.append('column', name);
  return String(link);
}

/** Whatever the link leaves out goes back to its default. The options of other methods stay. */
export function withLink(before: Settings, link: URLSearchParams, { groups }: Sample): Settings {
  const { name: method } = offered(link.get('method'));
  const names = ['rows', ...optionsOf(offered(method)).map(nameOf), ...Object.keys(SHARED)];
  const usualK = findsK(method) ? 'auto' : String(groups);
  const settings = names.reduce(
    (each, name) => withText(each, name, link.get(name) ?? (name === 'k' ? usualK : '')),
    { ...before, method },
  );
  return withColumns(settings, link.has('column') ? link.getAll('column') : undefined);
}
