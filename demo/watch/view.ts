export function mount(root: HTMLElement): { hide(): void } {
  root.replaceChildren(Object.assign(document.createElement('h2'), { textContent: 'Watch' }));
  return { hide: () => undefined };
}
