import type { Core } from './core.ts';

/** Runs each task on the next free core, in order, but never two at once that have a lock in common. */
export async function schedule<Task>(
  cores: Core[],
  tasks: Task[],
  locksOf: (task: Task) => object[],
  run: (task: Task, core: Core) => Promise<void>,
): Promise<void> {
  const [waiting, idle] = [[...tasks], [...cores]];
  const locked = new Set<object>();
  const running = new Set<Promise<void>>();
  while (waiting.length + running.size > 0) {
    const at =
      idle.length > 0 ? waiting.findIndex((task) => !locksOf(task).some((lock) => locked.has(lock))) : -1;
    if (at < 0) {
      await Promise.race(running);
      continue;
    }
    const [[task], [core]] = [waiting.splice(at, 1), idle.splice(0, 1)];
    for (const lock of locksOf(task)) locked.add(lock);
    const done = run(task, core).then(() => {
      for (const lock of locksOf(task)) locked.delete(lock);
      idle.push(core);
      running.delete(done);
    });
    running.add(done);
  }
}
