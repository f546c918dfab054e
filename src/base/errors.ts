export type ForelErrorCode =
  'invalid-input' | 'too-large' | 'unavailable' | 'out-of-memory' | 'device-lost' | 'internal';

/** The error that the library throws for every failure. An abort rejects with `signal.reason` instead. */
export class ForelError extends Error {
  override readonly name = 'ForelError';
  readonly code: ForelErrorCode;

  constructor(code: ForelErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Whether a job needed more memory than the device has. The device can still run other jobs. */
export function isTooLarge({ code }: ForelError): boolean {
  return code === 'too-large' || code === 'out-of-memory';
}

export function invalid(message: string): ForelError {
  return new ForelError('invalid-input', message);
}

/** A caller's value as it should read in a message. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? 'an array' : 'an object';
}
