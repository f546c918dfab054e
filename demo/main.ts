import { startTabs } from './tabs.ts';

startTabs({
  explore: () => import('./explore/view.ts'),
  watch: () => import('./watch/view.ts'),
  race: () => import('./race/view.ts'),
});
