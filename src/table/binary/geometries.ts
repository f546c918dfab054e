/** What GeoParquet's and GeoArrow's metadata say of a column of geometries. */
import { invalid } from '../../base/errors.ts';

export type Metadata = Map<string, string> | null | undefined;

/**
 * Matches a projected coordinate system in PROJJSON, in well-known text or as a code. EPSG codes 4000 to 4999 are in
 * degrees.
 */
const PROJECTED =
  /"(Derived)?(Projected|Engineering)CRS"|\b(PROJCR?S|ENGCRS)\[|^(EPSG|ESRI|srid):(?!4\d{3}$)[1-9]/i;

/** Whether the coordinates are projected. Without a named system they are taken to be degrees. */
function isProjected(crs: unknown): boolean {
  return PROJECTED.test(typeof crs === 'string' ? crs : JSON.stringify(crs ?? null));
}

function parsed(json?: string): {
  columns?: Record<string, { encoding?: string; crs?: unknown }>;
  crs?: unknown;
} {
  try {
    return JSON.parse(json || '{}') ?? {};
  } catch {
    throw invalid("the file's metadata on its geometries is damaged");
  }
}

/**
 * From a file's metadata, the function that tells whether a column is well-known binary, and whether it is projected.
 * It takes the metadata of the column's Arrow field, and the system that its Parquet type names.
 */
export function geometriesIn(
  file: Metadata,
): (name: string, field: Metadata, typeCrs?: string) => { binary: boolean; projected: boolean } {
  const { columns } = parsed(file?.get('geo'));
  return (name, field, typeCrs) => {
    const extension = field?.get('ARROW:extension:name');
    const own = extension?.startsWith('geoarrow.') ? parsed(field?.get('ARROW:extension:metadata')) : {};
    // A Parquet type may name a key of the file's metadata.
    const named = typeCrs && (file?.get(typeCrs.replace(/^projjson:/, '')) ?? typeCrs);
    return {
      binary: extension === 'geoarrow.wkb' || columns?.[name]?.encoding === 'WKB',
      projected: isProjected(columns?.[name]?.crs ?? own.crs ?? named),
    };
  };
}
