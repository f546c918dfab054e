import { whole } from '../../../src/table/describe/figures.ts';
import { SAMPLES } from '../../samples.ts';
import { byId, titledOptions } from '../../ui/dom.ts';
import type { Source } from '../job/protocol.ts';
import { onFile } from './file-input.ts';

export interface SourceForm {
  read(): Source;
  /** Goes back to an earlier source, without calling `onChange`. */
  restore(source: Source): void;
  /** The same for a link's sample, or else the first. */
  fromLink(link: URLSearchParams): void;
}

const ROW_COUNTS = [150, 600, 1000, 5000, 20_000, 100_000, 400_000];
const FIRST_ROW_COUNT = 600;

export function createSourceForm(onChange: () => void, onProblem: (message: string) => void): SourceForm {
  const list = byId('shape', HTMLSelectElement);
  const rows = byId('rows', HTMLSelectElement);
  /** The files that have been opened, by their values in the list. */
  const files = new Map<string, Source>();
  list.append(...titledOptions(SAMPLES));
  rows.append(...ROW_COUNTS.map((value) => new Option(whole(value), String(value))));

  let lastId = 0;
  let source: Source;

  function show(next: Source): void {
    source = next;
    rows.disabled = 'file' in next;
    if ('file' in next) {
      const value = `file:${next.file.name}`;
      if (!files.has(value)) list.append(new Option(next.file.name, value));
      files.set(value, next);
      list.value = value;
      return;
    }
    list.value = next.shape;
    rows.value = String(next.rows);
    for (const option of rows.options)
      option.disabled = Number(option.value) > (SAMPLES[next.shape].mostRows ?? Infinity);
  }

  function sampleOf(shape: string, count: number): Source {
    return { id: ++lastId, shape, rows: Math.min(count, SAMPLES[shape].mostRows ?? Infinity) };
  }

  function fromLink(link: URLSearchParams): void {
    const names = Object.keys(SAMPLES);
    const count = ROW_COUNTS.find((each) => String(each) === link.get('rows')) ?? FIRST_ROW_COUNT;
    show(sampleOf(names.find((name) => name === link.get('shape')) ?? names[0], count));
  }

  for (const select of [list, rows]) {
    select.addEventListener('change', () => {
      show(files.get(list.value) ?? sampleOf(list.value, Number(rows.value)));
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
  fromLink(new URLSearchParams());
  return { read: () => source, restore: show, fromLink };
}
