import { alternativeTitle } from '../../../src/methods/catalog/words.ts';
import { byId, element } from '../../ui/dom.ts';
import type { Outcome } from '../job/protocol.ts';

/** A button for the best clustering, which is number 0, and one for each alternative. */
export function showAlternatives(
  { result: { alternatives = [] } }: Outcome,
  taken: unknown,
  onTake: (alternative: number) => void,
): void {
  const group = byId('alternatives', HTMLFieldSetElement);
  const focused = group.contains(document.activeElement);
  const buttons = [undefined, ...alternatives].map((each, at) =>
    element(
      'button',
      {
        type: 'button',
        title: each ? alternativeTitle(each) : '',
        ariaPressed: String(at === taken),
        onclick: () => onTake(at),
      },
      each ? `${each.sizes.length} clusters` : 'Best',
    ),
  );
  group.replaceChildren(...buttons);
  group.hidden = alternatives.length === 0;
  if (focused) buttons[Number(taken)]?.focus();
}
