/** From a file to points. */
import { distanceFeatures } from '../../table/prepare/distance-table.ts';
import { type Features, selectFeatures } from '../../table/prepare/features.ts';
import type { FeatureOptions } from '../../table/prepare/options.ts';
import { type ReadOptions, readTable, type Table } from '../../table/read.ts';
import { readInput } from '../files/read.ts';
import { rewording, sayOf } from '../process/messages.ts';

export interface Input extends Features {
  file: string;
  table: Table;
}

/** Each use of `--columns` and `--exclude`, which may be one name or a list. */
export interface Lists {
  columns?: readonly string[];
  exclude?: readonly string[];
}

/** Commas separate names, unless the whole text is a column's name. */
export function splitLists(table: Table, { columns, exclude }: Lists): Lists {
  const split = (list: string): string | string[] =>
    table.columns.some(({ name }) => name === list) ? list : list.split(',').map((name) => name.trim());
  return { columns: columns?.flatMap(split), exclude: exclude?.flatMap(split) };
}

/** Runs `action`, and prefixes any input error with the file's name. */
export function inFile<T>(file: string, action: () => T | Promise<T>): Promise<T> {
  return rewording(action, (message) => `${file}: ${message}`);
}

export function loadInput(
  file: string,
  read: ReadOptions,
  optionsFor: (table: Table) => FeatureOptions,
): Promise<Input> {
  return inFile(file, async () => {
    const table = await readTable(await readInput(file), read);
    const options = optionsFor(table);
    const features = distanceFeatures(table, options) ?? selectFeatures(table, options);
    for (const note of features.notes) sayOf(file, note);
    return { ...features, file, table };
  });
}
