/** From a source to its table. A shape is read as the file that it would be saved as. */
import { wholeNumber } from '../../../src/base/options.ts';
import { readTable, type Table } from '../../../src/table/read.ts';
import { SAMPLES } from '../../samples.ts';
import type { Job, Source } from '../job/protocol.ts';

export async function bytesOf(source: Source): Promise<Uint8Array<ArrayBuffer>> {
  if ('shape' in source) return new TextEncoder().encode(SAMPLES[source.shape].text(source.rows));
  const bytes = await source.file.arrayBuffer().catch(() => {
    throw new Error('it is a folder, or a file that cannot be read');
  });
  return new Uint8Array(bytes);
}

let latest: { key: string; table: Promise<Table> } | undefined;

/** The same object for as long as the source and its format stay the same. */
export async function tableFor({ source, reading: { format } }: Job): Promise<Table> {
  if (format?.skip !== undefined) wholeNumber('the lines to skip', format.skip, 0);
  const key = JSON.stringify([source.id, format]);
  if (latest?.key !== key) {
    latest = {
      key,
      table: bytesOf(source).then((bytes) =>
        readTable(bytes, 'shape' in source ? { encoding: 'utf-8', ...format } : format),
      ),
    };
  }
  return latest.table;
}
