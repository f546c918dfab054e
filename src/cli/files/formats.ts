/** The format that each output extension implies. An unlisted extension, such as .txt, allows any format. */
import { extname } from 'node:path';
import { invalid } from '../../base/errors.ts';

const FORMATS: Readonly<Record<string, RegExp>> = {
  CSV: /^csv$/,
  TSV: /^(tsv|tab)$/,
  JSON: /^json$/,
  'JSON Lines': /^(jsonl|ndjson)$/,
  GeoJSON: /^geojsonl?$/,
  NumPy: /^npy$/,
  Parquet: /^(parquet|pq)$/,
  HTML: /^html?$/,
  Arrow: /^(arrows?|feather|ipc)$/,
  'a workbook': /^(xls[xmb]?|ods|numbers)$/,
  'an archive': /^(gz|tgz|zip|bz2|xz|zst|7z|npz)$/,
  'a picture or document': /^(png|jpe?g|gif|svg|pdf|docx?|pptx?|md)$/,
  'another format': /^(xml|ya?ml|kml|shp|gpkg|sqlite|db|h5|hdf5|pkl|pickle|rds|sav|dta|mat|avro|orc)$/,
};

export function formatNamed(path: string): string | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return Object.keys(FORMATS).find((name) => FORMATS[name].test(extension));
}

export function wrongFormat(flag: string, path: string, possible: readonly string[]): Error {
  return invalid(
    `${flag} ${path} is named as ${formatNamed(path)}, but this output can only be ${possible.join(' or ')}; give it another extension`,
  );
}
