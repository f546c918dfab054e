/** The Explore view. Each event becomes an action, `update` gives the next state, and the page is drawn from that. */
import { SHAPES } from '../shapes.ts';
import { byId, onClick, onSingleClick } from '../ui/dom.ts';
import { actionOfAddress, firstLink, showAddress } from './controls/address.ts';
import { finishTyping, onText } from './controls/fields.ts';
import { createMethodForm } from './controls/method-form.ts';
import { createReadingForm } from './controls/reading-form.ts';
import { createSourceForm } from './controls/source-form.ts';
import { ZOOM_STEP } from './plot/gestures.ts';
import { createPlot } from './plot/plot.ts';
import { showAlternatives } from './results/alternatives.ts';
import { showDendrogram } from './results/dendrogram.ts';
import { createExports } from './results/exports.ts';
import { createFileWorker } from './results/file-worker.ts';
import { showProfiles } from './results/profiles.ts';
import { showSizes } from './results/sizes.ts';
import { showStatus } from './results/status.ts';
import { showSummary } from './results/summary.ts';
import { hideRow, showRow } from './results/tip.ts';
import { createRunner } from './runner.ts';
import { isCurrent, plotted, type Shown, type State } from './state/state.ts';
import { type Action, firstState, update } from './state/update.ts';

let state = firstState(firstLink());
/** The state that the page was last drawn from. */
let drawn: State | undefined;

const report = (message: string): void => dispatch({ type: 'problem', message });
const runner = createRunner(dispatch);
const fileWorker = createFileWorker(report);
const forms = [createSourceForm, createReadingForm, createMethodForm].map((create) => create(dispatch));
const views = byId('view', HTMLSelectElement);
const canvas = byId('plot', HTMLCanvasElement);
const plot = createPlot(canvas, byId('show-far', HTMLInputElement), (pointed) => {
  const { shown, run } = state;
  if (pointed && shown && !run?.scene) void showRow(fileWorker(), shown, pointed);
  else hideRow();
});
const showExports = createExports(() => state, plot, fileWorker, report);

function dispatch(action: Action): void {
  // Text that is half typed belongs to the source that is being left.
  if (['open', 'choose', 'link'].includes(action.type)) finishTyping();
  state = update(state, action);
  if (action.type === 'cancel') runner.cancel();
  apply();
}

function showResult({ job, outcome }: Shown): void {
  showSummary(outcome);
  showAlternatives(outcome, job.options.alternative ?? 0, (taken) =>
    dispatch({ type: 'set', name: 'alternative', text: taken ? String(taken) : '' }),
  );
  showSizes(outcome, !('shape' in job.source && job.source.shape in SHAPES), plot.focus, (most) =>
    fileWorker()
      .profile(job, outcome.result, most)
      .then((profile) => dispatch({ type: 'described', job, profile }))
      .catch((error: Error) => report(error.message)),
  );
  showProfiles(outcome);
  showDendrogram(outcome);
}

/** Starts the state's run if it is new, and draws what has changed since the last time. */
function apply(): void {
  const before = drawn;
  drawn = state;
  const { run, shown, sources, chosen } = state;
  const sameRun = before !== undefined && run?.job === before.run?.job;
  if (run && !sameRun) runner.run(run.job);
  showStatus(state);
  if (shown && shown !== before?.shown) showResult(shown);
  if (!before || shown !== before.shown) showExports();
  if (!before || shown !== before.shown || plotted(state) !== plotted(before)) plot.show(plotted(state));
  // Progress is reported often, and changes no control.
  if (sameRun && sources === before.sources && shown === before.shown) return;
  for (const show of forms) show(state);
  views.hidden = shown?.key !== chosen || !shown.outcome.view;
  views.value = sources[chosen].settings.shared.view ?? shown?.outcome.view ?? '';
  byId('alternatives', HTMLFieldSetElement).disabled = !isCurrent(state);
  showAddress(state);
}

onText(views, (text) => dispatch({ type: 'set', name: 'view', text }));
// Each of these two buttons takes the other's place. Neither gets the focus, so a second Enter undoes nothing.
onSingleClick('cancel', () => {
  dispatch({ type: 'cancel' });
  byId('stopped', HTMLElement).focus();
});
onSingleClick('again', () => {
  dispatch({ type: 'again' });
  canvas.focus();
});
onClick('zoom-in', () => plot.zoomBy(ZOOM_STEP));
onClick('zoom-out', () => plot.zoomBy(1 / ZOOM_STEP));
onClick('zoom-reset', plot.reset);

function followAddress(): void {
  const action = actionOfAddress(state);
  if (action) dispatch(action);
  else apply();
  showAddress(state);
}

export function mount(): { hide(): void } {
  // The page may have opened on another view, so the address may be newer than the state.
  followAddress();
  addEventListener('popstate', followAddress);
  // A run goes on while another view is shown.
  return { hide: hideRow };
}
