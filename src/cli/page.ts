/** The script of the page that the command opens in Chrome. */
import { type Context, createContext } from '../index.ts';
import { answer } from './chrome/exchange.ts';
import { type Job, runJob } from './job.ts';

export type Request = { open: { requireHardware: boolean } } | { job: Job };

let context: Context | undefined;

export function serve(url: string): Promise<void> {
  return answer(url, async (request: Request) => {
    if ('job' in request) return runJob(request.job, context);
    context = await createContext({ backend: 'webgpu', ...request.open });
    return context.adapter;
  });
}
