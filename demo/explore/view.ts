import { SHAPES, type Shape } from '../data/shapes.ts';
import { createPlot } from '../plot/plot.ts';
import { byId } from '../ui/dom.ts';
import { createMethodForm } from '../ui/method-form.ts';
import { createSourceForm } from '../ui/source-form.ts';
import { showSummary } from '../ui/summary.ts';
import { startWorker } from '../worker/client.ts';
import type { Source } from '../worker/protocol.ts';

const page = byId('panel-explore', HTMLElement);
const progress = byId('progress', HTMLProgressElement);
const error = byId('error', HTMLElement);
const backend = byId('backend', HTMLSelectElement);

const showScene = createPlot(byId('plot', HTMLCanvasElement), byId('show-far', HTMLInputElement));
const methodForm = createMethodForm(run);
const sourceForm = createSourceForm(runNewSource);

/** The source of the result on the page, which the controls go back to after a bad file. */
let shown: Source | undefined;
let lastShape: Shape | undefined;

const submit = startWorker({
  progress(fraction) {
    progress.value = fraction;
  },
  outcome(outcome) {
    shown = sourceForm.read();
    finish('');
    methodForm.suggest(outcome.suggested);
    showSummary(outcome);
    showScene(outcome.scene);
  },
  failure({ message, unreadable }) {
    if (unreadable && shown) sourceForm.restore(shown);
    finish(shown ? `${message}\nThe previous result is still shown.` : message);
  },
});

function finish(problem: string): void {
  page.ariaBusy = 'false';
  error.textContent = problem;
  error.hidden = problem === '';
}

function run(): void {
  page.ariaBusy = 'true';
  progress.removeAttribute('value');
  submit({
    ...methodForm.read(),
    source: sourceForm.read(),
    backend: backend.value === 'cpu' ? 'cpu' : 'webgpu',
  });
}

/** A new shape starts from its own number of groups, and any new source from lengths that suit it. */
function runNewSource(): void {
  const source = sourceForm.read();
  const shape = 'shape' in source ? SHAPES[source.shape] : undefined;
  if (shape && shape !== lastShape) methodForm.setK(shape.groups);
  lastShape = shape;
  methodForm.clearLengths();
  run();
}

backend.addEventListener('change', run);

export function mount(): { hide(): void } {
  runNewSource();
  // A run goes on while another view is shown.
  return { hide() {} };
}
