import { whole } from '../../../src/table/describe/figures.ts';
import { SHAPES } from '../../shapes.ts';
import { byId, titledOptions } from '../../ui/dom.ts';
import type { Source } from '../job/protocol.ts';
import { onFile } from './file-input.ts';

export interface SourceForm {
  read(): Source;
  /** Goes back to an earlier source, without calling `onChange`. */
  restore(source: Source): void;
}

const ROW_COUNTS = [150, 600, 5000, 20_000, 100_000];
const FIRST_ROW_COUNT = 600;

export function createSourceForm(onChange: () => void, onProblem: (message: string) => void): SourceForm {
  const shapes = byId('shape', HTMLSelectElement);
  const rows = byId('rows', HTMLSelectElement);
  const ownFile = Object.assign(new Option('Your file', ''), { hidden: true, disabled: true });
  shapes.append(...titledOptions(SHAPES), ownFile);
  rows.append(...ROW_COUNTS.map((value) => new Option(whole(value), String(value))));

  let lastId = 0;
  let source: Source = { id: lastId, shape: shapes.value, rows: FIRST_ROW_COUNT };

  function show(next: Source): void {
    source = next;
    if ('file' in source) ownFile.text = source.file.name;
    shapes.value = 'shape' in source ? source.shape : ownFile.value;
    rows.disabled = 'file' in source;
    if ('shape' in source) rows.value = String(source.rows);
  }

  for (const select of [shapes, rows]) {
    select.addEventListener('change', () => {
      show({ id: ++lastId, shape: shapes.value, rows: Number(rows.value) });
      onChange();
    });
  }
  onFile(byId('file', HTMLInputElement), async (file) => {
    const id = ++lastId;
    // A copy, so that the result can still be saved after the file has changed on disk.
    const bytes = await file.arrayBuffer().catch(() => undefined);
    if (id !== lastId) return;
    if (!bytes) return onProblem(`${file.name}: it is a folder, or a file that cannot be read`);
    show({ id, file: new File([bytes], file.name) });
    onChange();
  });
  show(source);
  return { read: () => source, restore: show };
}
