import { type Context, createContext, ForelError } from 'forel';
import type { Job } from '../job/protocol.ts';

export interface OpenContext {
  context: Context;
  /** Why the context has no GPU, unless none was asked for. */
  fallback?: string;
}

const opened = new Map<Job['backend'], Promise<OpenContext>>();

async function open(backend: Job['backend']): Promise<OpenContext> {
  try {
    const context = await createContext({ backend });
    // Only a demand for WebGPU gives the reason.
    return backend === 'auto' && !context.adapter ? await contextFor('webgpu') : { context };
  } catch (error) {
    if (backend === 'cpu' || !(error instanceof ForelError && error.code === 'unavailable')) throw error;
    return { ...(await contextFor('cpu')), fallback: error.message };
  }
}

/** One context a backend, so that shaders compile once. */
export function contextFor(backend: Job['backend']): Promise<OpenContext> {
  const opening = opened.get(backend) ?? open(backend);
  opened.set(backend, opening);
  return opening;
}
