import { type BackendName, type Context, createContext, ForelError } from 'forel';

export interface OpenContext {
  context: Context;
  /** Why this is a CPU context although WebGPU was asked for. */
  fallback?: string;
}

const opened = new Map<BackendName, Promise<OpenContext>>();

async function open(backend: BackendName): Promise<OpenContext> {
  try {
    return { context: await createContext({ backend }) };
  } catch (error) {
    if (backend === 'cpu' || !(error instanceof ForelError && error.code === 'unavailable')) throw error;
    return { ...(await contextFor('cpu')), fallback: error.message };
  }
}

/** One context a backend, so that shaders compile once. */
export function contextFor(backend: BackendName): Promise<OpenContext> {
  const opening = opened.get(backend) ?? open(backend);
  opened.set(backend, opening);
  return opening;
}
