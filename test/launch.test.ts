import { expect, test } from 'vitest';
import { launchChrome } from '../src/cli/chrome/launch.ts';
import { workspace } from './support/command.ts';

const { script } = workspace();

test('a browser that starts but never answers on its pipe is given up on', async () => {
  const silent = script('silent', 'exec sleep 300');
  await expect(launchChrome(silent, { pipe: true, timeout: 200 })).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringMatching(/did not start: no answer/),
  });
});
