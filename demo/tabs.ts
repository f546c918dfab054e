/** The page's views, as tabs that follow the address's hash. */
import { byId, element } from './ui/dom.ts';

export interface View {
  /** Called on the first visit to the tab, with its panel. `hide` is called each time the tab is left. */
  mount(root: HTMLElement): { hide(): void };
}

const STEPS: Readonly<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

/** Each view has a tab `#tab-NAME` and a panel `#panel-NAME`. The first view is the default. */
export function startTabs(loaders: Readonly<Record<string, () => Promise<View>>>): void {
  const names = Object.keys(loaders);
  const tabs = names.map((name) => byId(`tab-${name}`, HTMLAnchorElement));
  const panels = names.map((name) => byId(`panel-${name}`, HTMLElement));
  const mounted = new Map<number, { hide(): void }>();
  const siteTitle = document.title;
  let current = -1;

  async function show(): Promise<void> {
    const next = Math.max(0, names.indexOf(location.hash.slice(1).split('?')[0]));
    if (next === current) return;
    mounted.get(current)?.hide();
    current = next;
    // The browser's history lists each entry by this title.
    document.title = `${tabs[next].text} · ${siteTitle}`;
    tabs.forEach((tab, at) => {
      tab.ariaSelected = String(at === next);
      tab.tabIndex = at === next ? 0 : -1;
      panels[at].hidden = at !== next;
    });
    const view = await loaders[names[next]]().catch(() => undefined);
    if (!view) {
      const problem = 'This view did not load; reload the page.';
      panels[next].replaceChildren(element('p', { className: 'alert', role: 'alert' }, problem));
    } else if (current === next && !mounted.has(next)) mounted.set(next, view.mount(panels[next]));
  }

  tabs.forEach((tab, at) => {
    tab.addEventListener('keydown', (event) => {
      // With Alt, an arrow is the browser's Back or Forward.
      if (event.altKey || event.metaKey) return;
      const to = { Home: 0, End: -1 }[event.key] ?? at + STEPS[event.key];
      if (Number.isNaN(to)) return;
      event.preventDefault();
      const target = tabs[(to + tabs.length) % tabs.length];
      target.focus();
      target.click();
    });
  });
  addEventListener('hashchange', show);
  void show();
}
