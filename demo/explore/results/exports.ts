/** What the user takes away: files, a picture and code. */

import { rollup } from 'd3-array';
import { counted, whole } from '../../../src/table/describe/figures.ts';
import { copyText } from '../../ui/clipboard.ts';
import { byId, element, onClick } from '../../ui/dom.ts';
import { download } from '../../ui/download.ts';
import { derivedName, fileNameOf, titleOf } from '../job/names.ts';
import { offered } from '../job/offered.ts';
import type { Job } from '../job/protocol.ts';
import type { Scene } from '../job/scene.ts';
import type { Legend } from '../plot/picture.ts';
import type { Plot } from '../plot/plot.ts';
import type { Shown, State } from '../state/state.ts';
import { commandFor, POINTS_FILE, scriptFor } from './code.ts';
import type { Files } from './file-worker.ts';
import { clusterName } from './swatch.ts';

const LEGEND_CLUSTERS = 24;

/** The largest clusters and any noise, counted in the scene itself, which may be a map that is still forming. */
function legendOf({ source, method }: Job, { labels }: Scene): Legend {
  const sizes = rollup(labels, ({ length }) => length, Number);
  const clusters = [...sizes].filter(([label]) => label >= 0).sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  const listed = clusters.slice(0, LEGEND_CLUSTERS).sort((a, b) => a[0] - b[0]);
  return {
    title: `${titleOf(source)} · ${offered(method).title} · ${counted(clusters.length, 'cluster')}`,
    entries: [...listed, ...[...sizes].filter(([label]) => label < 0)].map(([label, size]) => ({
      label,
      text: `${clusterName(label)}: ${whole(size)}`,
    })),
  };
}

/** Returns the function that draws the buttons and the code for the result on the page. */
export function createExports(
  current: () => State,
  plot: Plot,
  fileWorker: () => Files,
  onProblem: (message: string) => void,
): () => void {
  const language = byId('language', HTMLSelectElement);
  const code = byId('code', HTMLElement);
  const input = byId('save-input', HTMLButtonElement);
  const copied = byId('copied', HTMLElement);

  function onPress(id: string, action: (shown: Shown) => Promise<void>): void {
    onClick(id, () => {
      const { shown } = current();
      if (shown) action(shown).catch((error: Error) => onProblem(error.message));
    });
  }

  function show(): void {
    const { shown } = current();
    for (const id of ['save-rows', 'save-picture', 'copy-code'])
      byId(id, HTMLButtonElement).disabled = !shown;
    // A table of distances has no columns for a model.
    byId('save-model', HTMLButtonElement).disabled = !shown || shown.outcome.distances;
    if (!shown) return;
    const { job, outcome } = shown;
    const script = language.value === 'script';
    const parts = (script ? scriptFor : commandFor)(job, outcome).split(/(\s+)/);
    // A word in a box of its own does not break at its hyphens.
    code.replaceChildren(...parts.map((part, at) => (at % 2 ? part : element('span', {}, part))));
    copied.textContent = '';
    input.hidden = !script && 'file' in job.source;
    input.textContent = `Download ${script ? POINTS_FILE : fileNameOf(job.source)}`;
  }

  onPress('save-rows', ({ job, outcome }) =>
    download(
      derivedName(job.source, 'clustered', outcome.extension),
      fileWorker().labelled(job, outcome.result.labels),
    ),
  );
  onPress('save-model', ({ job, outcome }) =>
    download(derivedName(job.source, 'model', '.json'), fileWorker().model(job, outcome.result)),
  );
  onPress('save-picture', ({ job, outcome }) => {
    const { run } = current();
    const [of, scene] = run?.scene ? [run.job, run.scene] : [job, outcome.scene];
    return download(derivedName(of.source, 'clusters', '.png'), plot.picture(legendOf(of, scene)));
  });
  onPress('save-input', ({ job }) =>
    language.value === 'script'
      ? download(POINTS_FILE, fileWorker().points(job))
      : download(fileNameOf(job.source), fileWorker().input(job)),
  );
  onPress('copy-code', async () => {
    copied.textContent = await copyText(code);
  });
  language.addEventListener('change', show);
  return show;
}
