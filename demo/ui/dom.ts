export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} #${id}`);
  return found;
}

/** Strings become text nodes, so nothing from a user's file is ever read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML'>>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function onClick(id: string, action: () => void): void {
  byId(id, HTMLButtonElement).addEventListener('click', action);
}

/** The options of a list whose values are a table's keys. */
export function titledOptions(table: Readonly<Record<string, { title: string }>>): HTMLOptionElement[] {
  return Object.entries(table).map(([name, { title }]) => new Option(title, name));
}

/** For a button that comes under the pointer after a click: the second of a double click is not meant for it. */
export function onSingleClick(id: string, action: () => void): void {
  byId(id, HTMLButtonElement).addEventListener('click', ({ detail }) => detail > 1 || action());
}
