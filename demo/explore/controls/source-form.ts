/** The list of samples and files, and the size of a sample. */
import { whole } from '../../../src/table/describe/figures.ts';
import { SAMPLES } from '../../samples.ts';
import { byId, titledOptions } from '../../ui/dom.ts';
import { ROW_COUNTS } from '../state/settings.ts';
import { FILE, type State } from '../state/state.ts';
import type { Dispatch } from '../state/update.ts';
import { onText } from './fields.ts';
import { onFiles } from './file-input.ts';

export function createSourceForm(dispatch: Dispatch): (state: State) => void {
  const list = byId('shape', HTMLSelectElement);
  const rows = byId('rows', HTMLSelectElement);
  list.append(...titledOptions(SAMPLES));
  rows.append(...ROW_COUNTS.map((value) => new Option(whole(value), String(value))));
  onText(list, (key) => dispatch({ type: 'choose', key }));
  onText(rows, (text) => dispatch({ type: 'set', name: 'rows', text }));
  onFiles(byId('file', HTMLInputElement), (files) => {
    // A file may be dropped on any view.
    location.hash = 'explore';
    dispatch({ type: 'open', files });
  });

  return ({ sources, chosen }) => {
    const listed = Array.from(list.options, ({ value }) => value);
    for (const key of Object.keys(sources))
      if (!listed.includes(key)) list.append(new Option(key.slice(FILE.length), key));
    list.value = chosen;
    const most = SAMPLES[chosen]?.mostRows ?? Infinity;
    rows.disabled = sources[chosen].file !== undefined;
    rows.value = String(Math.min(most, sources[chosen].settings.rows));
    for (const option of rows.options) option.disabled = Number(option.value) > most;
  };
}
