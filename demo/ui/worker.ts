import { type Remote, wrap } from 'comlink';

/** What `worker` exposes. A call to a worker that has crashed is never answered, so that ends it and calls `onCrash`. */
export function connect<T>(worker: Worker, onCrash: (cause: string) => void): Remote<T> {
  worker.addEventListener('error', ({ message }) => {
    worker.terminate();
    onCrash(message ?? 'it did not load');
  });
  return wrap<T>(worker);
}
