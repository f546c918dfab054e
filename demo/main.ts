import { mount } from './explore/view.ts';
import { startTabs } from './tabs.ts';

startTabs({
  explore: async () => ({ mount }),
  watch: () => import('./watch/view.ts'),
  race: () => import('./race/view.ts'),
});
