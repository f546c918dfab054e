/** What lies over the plot: progress with Cancel, the notice of a cancelled run, or what went wrong. */
import { byId } from '../../ui/dom.ts';
import { explore } from '../../ui/working.ts';
import { isStopped, type State } from '../state/state.ts';

const panel = byId('panel-explore', HTMLElement);
const progress = byId('progress', HTMLProgressElement);
const error = byId('error', HTMLElement);

/** Writing the same text again would make a screen reader repeat it. */
function write(node: HTMLElement, text = ''): void {
  if (node.textContent !== text) node.textContent = text;
}

export function showStatus(state: State): void {
  const { run, shown, ended, problem } = state;
  explore.working = run !== undefined;
  panel.ariaBusy = String(explore.working);
  panel.classList.toggle('forming', run?.scene !== undefined);
  write(byId('stage', HTMLElement), run?.stage);
  if (run?.fraction) progress.value = run.fraction;
  else progress.removeAttribute('value');
  byId('stopped', HTMLElement).hidden = !isStopped(state);
  const previous = shown && ended ? 'The previous result is still shown.' : '';
  write(byId('still-shown', HTMLElement), problem ? '' : previous);
  write(error, problem && `${problem}\n${previous}`.trim());
  error.hidden = !problem;
}
