import { invalid } from '../../base/errors.ts';

/** The first bytes of data formats that the file-type package does not know, or knows only as a container. */
const KINDS: [start: string, kind: string][] = [
  ['\xd0\xcf\x11\xe0', 'an old or encrypted Office file, such as .xls'],
  ['\x89HDF', 'an HDF5 or NetCDF file'],
  ['CDF', 'a NetCDF file'],
  ['MATLAB', 'a MATLAB file'],
  ['<stata_dta>', 'a Stata file'],
  ['RDX', 'an R data file'],
  ['X\n\0\0', 'an R data file'],
  ['\x80\x04', 'a Python pickle'],
  ['\x80\x05', 'a Python pickle'],
];

export function startsWith(bytes: Uint8Array, start: string): boolean {
  return String.fromCharCode(...bytes.subarray(0, start.length)) === start;
}

/** The error for a binary file of a format that is not read. */
export async function foreignFormat(bytes: Uint8Array): Promise<Error> {
  const { fileTypeFromBuffer } = await import('file-type/core');
  const type = await fileTypeFromBuffer(bytes).catch(() => undefined);
  const kind =
    KINDS.find(([start]) => startsWith(bytes, start))?.[1] ?? (type && `a ${type.ext} file (${type.mime})`);
  const remedy = 'save its table as CSV, JSON, .xlsx, Parquet, Arrow or .npy';
  return invalid(
    kind
      ? `the file is ${kind}; ${remedy}`
      : `the file is binary, of an unknown kind, or text in an unknown encoding (it has a zero at byte ${bytes.indexOf(0)}); ${remedy}, with any text in UTF-8 (or give --encoding)`,
  );
}
