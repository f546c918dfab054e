/** The line above the plot: progress with Cancel, or what went wrong. */
import { byId } from '../../ui/dom.ts';
import { explore } from '../../ui/working.ts';

const panel = byId('panel-explore', HTMLElement);
const progress = byId('progress', HTMLProgressElement);
const stage = byId('stage', HTMLElement);
const error = byId('error', HTMLElement);
const stopped = byId('stopped', HTMLElement);

export function showProblem(problem: string): void {
  error.textContent = problem;
  error.hidden = problem === '';
}

/** Without a fraction, the bar keeps its place within a stage. */
export function showProgress(name: string, fraction?: number): void {
  explore.working = true;
  panel.ariaBusy = 'true';
  stopped.hidden = true;
  if (fraction) progress.value = fraction;
  else if (name !== stage.textContent) progress.removeAttribute('value');
  stage.textContent = name;
}

export function showEnd(problem = ''): void {
  explore.working = false;
  panel.ariaBusy = 'false';
  showProblem(problem);
}

export function showCancelled(): void {
  showEnd();
  stopped.hidden = false;
}
