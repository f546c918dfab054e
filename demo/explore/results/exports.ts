/** What the user takes away: files, a picture and code. */

import { counted, whole } from '../../../src/table/describe/figures.ts';
import { copyText } from '../../ui/clipboard.ts';
import { byId, element, onClick } from '../../ui/dom.ts';
import { download } from '../../ui/download.ts';
import { derivedName, fileNameOf } from '../job/names.ts';
import { OFFERED } from '../job/offered.ts';
import type { Job, Outcome } from '../job/protocol.ts';
import type { Plot } from '../plot/plot.ts';
import { commandFor, POINTS_FILE, scriptFor } from './code.ts';
import { fileWorker } from './file-worker.ts';
import { listedSizes } from './sizes.ts';
import { clusterName } from './swatch.ts';

export interface Run {
  job: Job;
  outcome: Outcome;
}

/** Returns a function that makes the buttons serve a run. */
export function createExports(plot: Plot, onProblem: (message: string) => void): (run: Run) => void {
  const language = byId('language', HTMLSelectElement);
  const code = byId('code', HTMLElement);
  const input = byId('save-input', HTMLButtonElement);
  const copied = byId('copied', HTMLElement);
  let shown: Run | undefined;

  function onPress(id: string, action: (run: Run) => Promise<void>): void {
    onClick(id, () => {
      if (shown) action(shown).catch((error: Error) => onProblem(error.message));
    });
  }

  function showCode(): void {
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
    const method = OFFERED.find(({ name }) => name === job.method)?.title;
    const title = `${outcome.title} · ${method} · ${counted(outcome.result.sizes.length, 'cluster')}`;
    const entries = listedSizes(outcome).map(({ label, size }) => ({
      label,
      text: `${clusterName(label)}: ${whole(size)}`,
    }));
    return download(derivedName(job.source, 'clusters', '.png'), plot.picture({ title, entries }));
  });
  onPress('save-input', ({ job }) =>
    language.value === 'script'
      ? download(POINTS_FILE, fileWorker().points(job))
      : download(fileNameOf(job.source), fileWorker().input(job)),
  );
  onPress('copy-code', async () => {
    copied.textContent = await copyText(code);
  });
  language.addEventListener('change', showCode);

  return (run) => {
    shown = run;
    showCode();
  };
}
