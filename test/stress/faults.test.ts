import { expect, test } from 'vitest';
import * as forel from '../../src/index.ts';
import { inPageModule } from '../support/browser.ts';
import { blobs } from '../support/data.ts';

const inPage = (name, ...args) => inPageModule('faults.ts', name, ...args);

const NO_DEVICE = [
  'ForelError',
  'createContext',
  'cutDendrogram',
  'toHierarchy',
  'adjustedRand',
  'saveModel',
  'loadModel',
  'pca',
];
const METHODS = Object.keys(forel).filter((name) => !NO_DEVICE.includes(name));

test.each(METHODS)(
  '%s survives an abort at every stage, a callback that throws, overlapping calls and changed input',
  async (name) => {
    expect(await inPage('interrupt', name)).toEqual({
      aborted: ['stop'],
      thrown: ['mine'],
      overlapping: ['right', 'right', 'right'],
      leaked: 0,
    });
  },
);

test.each(METHODS)('%s reports a lost device, and a destroyed context', async (name) => {
  expect(await inPage('loseDevice', name)).toEqual({
    during: 'device-lost',
    before: 'device-lost',
    destroyed: 'unavailable',
    leaked: 0,
  });
});

test.each(['distances', 'spanningTree', 'forel', 'kmeans', 'silhouette'])(
  'a failed allocation in %s is an error, never an answer',
  async (name) => expect(await inPage('starve', name)).toEqual({ outcomes: ['internal'], leaked: 0 }),
);

test('running out of memory is reported as such, and the next call works', async () => {
  expect(await inPage('runOutOfMemory')).toEqual([...Array(3).fill('out-of-memory'), 'right', 0]);
});

test.each([
  ['RangeError', 'mapAsync', 'out-of-memory', 'right'],
  ['RangeError', 'getMappedRange', 'out-of-memory', 'right'],
  ['OperationError', 'mapAsync', 'internal', 'right'],
  ['AbortError', 'mapAsync', 'device-lost', 'device-lost'],
])('%s from %s is %s, and the next call is %s', async (name, method, outcome, next) => {
  expect(await inPage('failReadBack', method, name)).toEqual([outcome, next, 0]);
});

test('a context that owns its device gets a new one after a loss', async () => {
  expect(await inPage('recover')).toEqual(['device-lost', 'right', 'right']);
});

test('destroying a context ends its calls, and takes no new device', async () => {
  expect(await inPage('destroyMidCall')).toEqual(['device-lost', 1, 0]);
});

test('1,000 mixed calls leave no buffer, and the application’s device and error scopes as they were', async () => {
  expect(await inPage('soak', 1000)).toEqual({
    leaked: 0,
    uncaptured: 0,
    theirs: true,
    noScopeLeft: true,
    steady: true,
    usable: true,
  });
});

test('overlapping calls on the CPU keep to their own memory', async () => {
  const sets = [1, 2, 3].map((seed) => blobs(2500, 24, 4, 3, seed));
  const alone = [];
  for (const points of sets) alone.push(await forel.spanningTree(points));
  expect(await Promise.all(sets.map((points) => forel.spanningTree(points)))).toEqual(alone);
});

test('a step listener that throws ends the call with its error', async () => {
  const onStep = () => Promise.reject('mine');
  await expect(forel.kmeans(blobs(30, 2, 2), { k: 2, onStep })).rejects.toBe('mine');
  await expect(forel.forel(blobs(30, 2, 2), { radius: 2, onStep })).rejects.toBe('mine');
});
