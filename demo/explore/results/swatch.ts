import { element } from '../../ui/dom.ts';
import { markIn, type Scene } from '../job/scene.ts';

export function clusterName(label: number): string {
  return label < 0 ? 'Noise' : `Cluster ${label}`;
}

/** A cluster's mark, as on the plot. */
export function swatch(scene: Scene, label: number): HTMLElement {
  const { colour, outline } = markIn(scene, label);
  const node = element('span', { className: `swatch ${outline}` });
  node.style.setProperty('--mark', `var(${colour})`);
  return node;
}
