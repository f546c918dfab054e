import { markOf } from '../../../src/table/describe/marks.ts';
import { element } from '../../ui/dom.ts';

export function clusterName(label: number): string {
  return label < 0 ? 'Noise' : `Cluster ${label}`;
}

/** A cluster's mark, as on the plot. */
export function swatch(label: number): HTMLElement {
  const { colour, outline } = markOf(label);
  const node = element('span', { className: `swatch ${outline}` });
  node.style.setProperty('--mark', `var(${colour})`);
  return node;
}
