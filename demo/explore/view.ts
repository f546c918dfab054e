/** The Explore view: every change of a control starts a run, and the last good result stays until the next. */

import { SAMPLES, type Sample } from '../samples.ts';
import { SHAPES } from '../shapes.ts';
import { byId, onClick, onSingleClick } from '../ui/dom.ts';
import { onLink, readLink, writeLink } from './controls/link.ts';
import { createMethodForm } from './controls/method-form.ts';
import { createReadingForm } from './controls/reading-form.ts';
import { createSourceForm } from './controls/source-form.ts';
import { OFFERED } from './job/offered.ts';
import type { Job, Outcome, Source, View } from './job/protocol.ts';
import { ZOOM_STEP } from './plot/gestures.ts';
import { createPlot } from './plot/plot.ts';
import { disableAlternatives, showAlternatives } from './results/alternatives.ts';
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
/** The sample, or the file, that the controls were last set for. */
let origin: Sample | File | undefined;
/** Whether the plot holds a map that is forming, and not the result on the page. */
let forming = false;
let view: View | undefined;
/** Which of `cluster`'s alternatives is asked for, from 1. */
let alternative: number | undefined;

const backend = byId('backend', HTMLSelectElement);
const views = byId('view', HTMLSelectElement);
const plot = createPlot(byId('plot', HTMLCanvasElement), byId('show-far', HTMLInputElement), (pointed) => {
  if (pointed && shown && !forming) void showRow(shown.job, shown.outcome.scene, pointed);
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
  progress({ stage, fraction, scene }) {
    showProgress(stage, fraction);
    forming ||= scene !== undefined;
    if (scene) plot.show(scene);
  },
  outcome(outcome, job) {
    shown = { job, outcome };
    forming = false;
    showEnd();
    methodForm.suggest(inUnits(outcome));
    if (typeof (job.cut ?? job.options).k !== 'number' && outcome.result.sizes.length > 0)
      methodForm.setK(outcome.result.sizes.length);
    readingForm.offer(outcome.columns, outcome.place !== undefined);
    views.hidden = !outcome.view;
    views.value = outcome.view ?? '';
    showSummary(outcome);
    showAlternatives(outcome, job.options.alternative ?? 0, (taken) => {
      alternative = taken || undefined;
      start();
    });
    showSizes(outcome, !('shape' in job.source && job.source.shape in SHAPES), plot.focus);
    showProfiles(outcome);
    showDendrogram(outcome);
    offerExports(shown);
    plot.show(outcome.scene);
  },
  failure({ message, columns }) {
    showResultAgain();
    if (columns) readingForm.offer(columns);
    else if (shown) goBack(shown);
    showEnd(shown ? `${message}\nThe previous result is still shown.` : message);
  },
});

/** Lengths between places read best in kilometres. */
function inUnits({ suggested, metric }: Outcome): Record<string, unknown> {
  const spell = ([name, value]: [string, number]) => [
    name,
    metric === 'haversine' && value >= 1000 ? `${value / 1000} km` : value,
  ];
  return Object.fromEntries(Object.entries(suggested).map(spell));
}

function showResultAgain(): void {
  if (forming && shown) plot.show(shown.outcome.scene);
  forming = false;
}

/** Makes the controls say again what the result on the page was made from, but for the format that is being tried. */
function goBack({ job, outcome }: Run): void {
  refused = sourceForm.read();
  sourceForm.restore(job.source);
  origin = originOf(job.source);
  readingForm.write({ ...job.reading, format: readingForm.read().format });
  readingForm.offer(outcome.columns);
  if (job.method === methodForm.read().method)
    methodForm.suggest({ ...job.options, ...job.cut, ...outcome.suggested });
}

function originOf(source: Source): Sample | File {
  return 'shape' in source ? SAMPLES[source.shape] : source.file;
}

/** Other data or settings have other alternatives, so they start from the best clustering. */
function run(): void {
  alternative = undefined;
  disableAlternatives();
  start();
}

function start(): void {
  if (refused) readingForm.write({ ...readingForm.read(), format: shown?.job.reading.format });
  refused = undefined;
  const settings = methodForm.read();
  if (alternative && settings.method === 'cluster') settings.options.alternative = alternative;
  const reading = readingForm.read();
  const weighs = OFFERED.some(({ name, weights }) => name === settings.method && weights);
  byId('weights', HTMLSelectElement).disabled = !weighs;
  if (!weighs) reading.weights = undefined;
  const job = {
    ...settings,
    source: sourceForm.read(),
    reading,
    backend: backend.value as Job['backend'],
    view,
  };
  showProgress('Reading');
  writeLink(linkOf(job));
  runner.run(job);
}

/** A file stays on the page, and so does all that is set for it. */
function linkOf({
  source,
  reading: { columns = [], scale, missing, weights },
  backend,
}: Job): URLSearchParams {
  if (!('shape' in source)) return new URLSearchParams();
  const others = Object.entries({ scale, missing, weights, backend, view, alternative }).filter(
    ([, value]) => value && value !== 'auto',
  );
  const own = [
    ['shape', source.shape],
    ['rows', source.rows],
    ...methodForm.toLink(),
    ...others,
    ...columns.map((name) => ['column', name]),
  ];
  return new URLSearchParams(own.map((pair) => pair.map(String)));
}

function runLink(): void {
  const link = readLink();
  const among = <T extends string>(name: string, ...values: T[]): T | undefined =>
    values.find((value) => value === link.get(name));
  sourceForm.fromLink(link);
  origin = originOf(sourceForm.read());
  if ('groups' in origin) methodForm.setK(origin.groups);
  methodForm.fromLink(link);
  readingForm.write({
    columns: link.has('column') ? link.getAll('column') : undefined,
    weights: link.get('weights') ?? undefined,
    scale: among('scale', 'standard', 'none'),
    missing: among('missing', 'skip'),
  });
  backend.value = among('backend', 'webgpu', 'cpu') ?? 'auto';
  view = among('view', 'map', 'components');
  alternative = Number(link.get('alternative')) || undefined;
  disableAlternatives();
  start();
}

/** A new shape starts from its own number of groups, and any new source from a metric, columns and lengths that suit it. */
function runNewSource(): void {
  const next = originOf(sourceForm.read());
  if (next !== origin) {
    if ('groups' in next) methodForm.setK(next.groups);
    methodForm.clearMetric();
    view = undefined;
  }
  origin = next;
  refused = undefined;
  methodForm.clearLengths();
  readingForm.write({});
  // A file may be dropped on any view.
  if (next instanceof File) location.hash = 'explore';
  run();
}

backend.addEventListener('change', run);
views.addEventListener('change', () => {
  view = views.value as View;
  start();
});
onClick('cancel', () => {
  runner.cancel();
  showResultAgain();
  showCancelled();
  byId('again', HTMLButtonElement).focus();
});
// It takes the place of Cancel.
onSingleClick('again', () => {
  start();
  byId('plot', HTMLCanvasElement).focus();
});
onClick('zoom-in', () => plot.zoomBy(ZOOM_STEP));
onClick('zoom-out', () => plot.zoomBy(1 / ZOOM_STEP));
onClick('zoom-reset', plot.reset);

export function mount(): { hide(): void } {
  if (!origin) runLink();
  onLink(runLink);
  // A run goes on while another view is shown.
  return { hide: hideRow };
}
