import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchChrome } from '../src/cli/chrome/launch.ts';

test('a browser that starts but never answers on its pipe is given up on', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'forel-launch-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const silent = join(folder, 'chrome');
  writeFileSync(silent, '#!/bin/sh\nexec sleep 300\n', { mode: 0o755 });
  await expect(launchChrome(silent, { pipe: true, timeout: 200 })).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringMatching(/did not start: no answer/),
  });
});
