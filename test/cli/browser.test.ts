import { describe, expect, it } from 'vitest';
import { ForelError } from '../../src/base/errors.ts';
import { decode, encode } from '../../src/cli/chrome/wire.ts';
import { inPage } from '../support/browser.ts';

describe('the trip between Node and a page', () => {
  it('keeps the values that JSON loses', async () => {
    const message = {
      numbers: [NaN, Infinity, -Infinity, -0, 5e-324, undefined, null],
      lookalike: ['number', '1'],
      text: 'Форель',
      odd: Uint8Array.of(1, 2, 3),
      view: Float64Array.of(1, NaN, -0, 4).subarray(1, 3),
      nested: { absent: undefined, empty: new Int32Array(0) },
    };
    expect(await inPage((_, value) => value, message)).toStrictEqual(message);
  });

  it('carries tens of megabytes each way', async () => {
    const values = new Float64Array(5_000_000).map((_, i) => i / 3);
    const reversed = await inPage((_, sent) => sent.reverse(), values);
    expect(Buffer.from(reversed.reverse().buffer).equals(Buffer.from(values.buffer))).toBe(true);
  });

  it('rethrows a ForelError with its code', async () => {
    const call = inPage((forel) => {
      throw new forel.ForelError('too-large', 'past the limit');
    });
    await expect(call).rejects.toBeInstanceOf(ForelError);
    await expect(call).rejects.toMatchObject({ code: 'too-large', message: 'past the limit' });
  });

  it('refuses what is not plain data, and a message cut short', () => {
    expect(() => encode({ onProgress() {} })).toThrow('Function is not plain data');
    expect(() => decode(encode(new Int32Array(4)).subarray(0, -4))).toThrow('cut short');
  });

  it('reaches a page that has a WebGPU adapter', async () => {
    expect(await inPage(async () => (await navigator.gpu.requestAdapter()) !== null)).toBe(true);
  });
});
