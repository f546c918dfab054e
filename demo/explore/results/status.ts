/** The line above the plot: progress with Cancel, or what went wrong. */
import { byId } from '../../ui/dom.ts';

const panel = byId('panel-explore', HTMLElement);
const progress = byId('progress', HTMLProgressElement);
const stage = byId('stage', HTMLElement);
const error = byId('error', HTMLElement);
const stopped = byId('stopped', HTMLElement);

export function showProblem(problem: string): void {
  error.textContent = problem;
  error.hidden = problem === '';
}

/** Without a fraction, the data is still being read. */
export function showProgress(fraction?: number): void {
  panel.ariaBusy = 'true';
  stopped.hidden = true;
  stage.textContent = fraction === undefined ? 'Reading' : 'Clustering';
  if (fraction) progress.value = fraction;
  else progress.removeAttribute('value');
}

export function showEnd(problem = ''): void {
  panel.ariaBusy = 'false';
  showProblem(problem);
}

export function showCancelled(): void {
  showEnd();
  stopped.hidden = false;
}
