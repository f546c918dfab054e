/** The Explore view: every change of a control starts a run, and the last good result stays until the next. */

import { SHAPES, type Shape } from '../shapes.ts';
import { byId, onClick } from '../ui/dom.ts';
import { createMethodForm } from './controls/method-form.ts';
import { createReadingForm } from './controls/reading-form.ts';
import { createSourceForm } from './controls/source-form.ts';
import { OFFERED } from './job/offered.ts';
import type { Job, Source } from './job/protocol.ts';
import { ZOOM_STEP } from './plot/gestures.ts';
import { createPlot } from './plot/plot.ts';
import { showDendrogram } from './results/dendrogram.ts';
import { createExports, type Run } from './results/exports.ts';
import { showProfiles } from './results/profiles.ts';
import { showSizes } from './results/sizes.ts';
import { showCancelled, showEnd, showProblem, showProgress } from './results/status.ts';
import { showSummary } from './results/summary.ts';
import { hideRow, showRow } from './results/tip.ts';
import { createRunner } from './runner.ts';

let shown: Run | undefined;
/** A file that gave no table. Saying how it is written tries it again; any other change gives it up. */
let refused: Source | undefined;
let lastShape: Shape | undefined;

const backend = byId('backend', HTMLSelectElement);
const plot = createPlot(byId('plot', HTMLCanvasElement), byId('show-far', HTMLInputElement), (pointed) => {
  if (pointed && shown) void showRow(shown.job, shown.outcome.result.labels, pointed);
  else hideRow();
});
const offerExports = createExports(plot, showProblem);
const methodForm = createMethodForm(run);
const sourceForm = createSourceForm(runNewSource, showProblem);
const readingForm = createReadingForm((ofFormat) => {
  if (ofFormat && refused) {
    sourceForm.restore(refused);
    refused = undefined;
  }
  methodForm.clearLengths();
  run();
});

const runner = createRunner({
  progress: showProgress,
  outcome(outcome, job) {
    shown = { job, outcome };
    showEnd();
    methodForm.suggest(outcome.suggested);
    readingForm.offer(outcome.columns);
    showSummary(outcome);
    showSizes(outcome, plot.focus);
    showProfiles(outcome);
    showDendrogram(outcome);
    offerExports(shown);
    plot.show(outcome.scene);
  },
  failure({ message, columns }) {
    if (columns) readingForm.offer(columns);
    else if (shown) goBack(shown);
    showEnd(shown ? `${message}\nThe previous result is still shown.` : message);
  },
});

/** Makes the controls say again what the result on the page was made from, but for the format that is being tried. */
function goBack({ job, outcome }: Run): void {
  refused = sourceForm.read();
  sourceForm.restore(job.source);
  lastShape = shapeOf(job.source);
  readingForm.write({ ...job.reading, format: readingForm.read().format });
  readingForm.offer(outcome.columns);
  if (job.method === methodForm.read().method)
    methodForm.suggest({ ...job.options, ...job.cut, ...outcome.suggested });
}

function shapeOf(source: Source): Shape | undefined {
  return 'shape' in source ? SHAPES[source.shape] : undefined;
}

function run(): void {
  if (refused) readingForm.write({ ...readingForm.read(), format: shown?.job.reading.format });
  refused = undefined;
  const settings = methodForm.read();
  const reading = readingForm.read();
  const weighs = OFFERED.some(({ name, weights }) => name === settings.method && weights);
  byId('weights', HTMLSelectElement).disabled = !weighs;
  if (!weighs) reading.weights = undefined;
  showProgress();
  runner.run({ ...settings, source: sourceForm.read(), reading, backend: backend.value as Job['backend'] });
}

/** A new shape starts from its own number of groups, and any new source from columns and lengths that suit it. */
function runNewSource(): void {
  const shape = shapeOf(sourceForm.read());
  if (shape && shape !== lastShape) methodForm.setK(shape.groups);
  lastShape = shape;
  refused = undefined;
  methodForm.clearLengths();
  readingForm.write({});
  // A file may be dropped on any view.
  if (!shape) location.hash = 'explore';
  run();
}

backend.addEventListener('change', run);
onClick('cancel', () => {
  runner.cancel();
  showCancelled();
  byId('again', HTMLButtonElement).focus();
});
onClick('again', () => {
  run();
  byId('plot', HTMLCanvasElement).focus();
});
onClick('zoom-in', () => plot.zoomBy(ZOOM_STEP));
onClick('zoom-out', () => plot.zoomBy(1 / ZOOM_STEP));
onClick('zoom-reset', plot.reset);

export function mount(): { hide(): void } {
  if ('shape' in sourceForm.read()) runNewSource();
  // A run goes on while another view is shown.
  return { hide: hideRow };
}
