import { STABILITY } from '../../../src/methods/catalog/words.ts';
import { counted, whole } from '../../../src/table/describe/figures.ts';
import { byId, element } from '../../ui/dom.ts';
import type { Outcome } from '../job/protocol.ts';
import { markIn } from '../job/scene.ts';
import { clusterName, swatch } from './swatch.ts';

/** Each press of “Show more” lists this many times as many clusters. */
const GROWTH = 10;

/** The largest clusters, then any noise. */
function listedSizes({
  result: { sizes, labels },
  profile,
}: Outcome): { label: number; size: number; description?: string }[] {
  const noise = sizes.reduce((rest, size) => rest - size, labels.length);
  const listed = profile.clusters.map(({ label, description }) => ({
    label,
    size: sizes[label],
    description,
  }));
  return noise > 0 ? [...listed, { label: -1, size: noise }] : listed;
}

/** Each size is a button that picks its cluster out, or lets it go again. */
export function showSizes(
  outcome: Outcome,
  described: boolean,
  onFocus: (label: number | undefined) => void,
  onMore: (most: number) => Promise<void>,
): void {
  const listed = listedSizes(outcome);
  const largest = Math.max(...listed.map(({ size }) => size));
  const stability = outcome.result.sizes.length > 1 ? outcome.result.stability : undefined;
  const buttons = listed.map(({ label, size, description }) => {
    const bar = element('span', { className: 'bar' });
    bar.style.width = `${(100 * size) / largest}%`;
    bar.style.background = `var(${markIn(outcome.scene, label).colour})`;
    const button = element(
      'button',
      { type: 'button', ariaPressed: 'false', title: 'Pick out on the plot' },
      swatch(outcome.scene, label),
      element('span', {}, clusterName(label)),
      bar,
      element('span', { className: 'size' }, whole(size)),
      described && description ? element('small', {}, description) : '',
      stability ? element('small', { title: STABILITY }, `stability ${stability[label].toFixed(2)}`) : '',
    );
    button.addEventListener('click', () => {
      const pressed = button.ariaPressed !== 'true';
      for (const other of buttons) other.ariaPressed = String(pressed && other === button);
      onFocus(pressed ? label : undefined);
    });
    return button;
  });
  const list = byId('sizes', HTMLElement);
  const { length } = outcome.profile.clusters;
  const unlisted = outcome.result.sizes.length - length;
  const more = element('button', { type: 'button', id: 'more-sizes' }, 'Show more');
  more.addEventListener('click', async () => {
    await onMore(GROWTH * length);
    // The button has been replaced, so the keyboard goes on from where it stood in the list.
    if (document.activeElement === document.body) list.children[length]?.querySelector('button')?.focus();
  });
  list.replaceChildren(
    ...buttons.map((button) => element('li', {}, button)),
    unlisted > 0
      ? element('li', { className: 'hint' }, `and ${counted(unlisted, 'smaller cluster')} `, more)
      : '',
  );
}
