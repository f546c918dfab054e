import { SAMPLES } from '../../samples.ts';
import type { Source } from './protocol.ts';

export function titleOf(source: Source): string {
  return 'shape' in source ? SAMPLES[source.shape].title : source.title;
}

export function fileNameOf(source: Source): string {
  return 'shape' in source ? `${source.shape}.csv` : source.file.name;
}

/** "survey.csv" as "survey-clustered.csv". Without `extension` it keeps its own. */
export function derivedName(source: Source, suffix: string, extension?: string): string {
  const [, stem, own = ''] = /^(.*?)(\.[^.]+)?$/s.exec(
    fileNameOf(source).replace(/\.gz$/i, ''),
  ) as RegExpExecArray;
  return `${stem}-${suffix}${extension ?? own}`;
}
