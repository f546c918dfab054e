import { fillHeap, sortHeap } from './heap';
import { floatAt } from './layout';

// The request in hand: `NearestRequest` in src/backend.ts, with arrays as addresses.
export let points: usize = 0;
export let runs = 0;
export let d = 0;
export let count = 0;
export let ward = false;
export let groups: usize = 0;
export let traits: usize = 0;
export let queries: usize = 0;
export let queryGroups: usize = 0;
export let queryTraits: usize = 0;
export let keys: usize = 0;
export let found: usize = 0;

export function setTargets(
  at: usize,
  runCount: i32,
  dimensions: i32,
  groupsAt: usize,
  traitsAt: usize,
): void {
  points = at;
  runs = runCount;
  d = dimensions;
  groups = groupsAt;
  traits = traitsAt;
}

export function setQueries(at: usize, groupsAt: usize, traitsAt: usize, isWard: bool): void {
  queries = at;
  queryGroups = groupsAt;
  queryTraits = traitsAt;
  ward = isWard;
}

export function openLists(keysAt: usize, foundAt: usize, slots: i32, cutoffs: usize, size: i32): void {
  keys = keysAt;
  found = foundAt;
  count = slots;
  for (let q = 0; q < size; q++) fillHeap(keys + listOf(q), found + listOf(q), count, floatAt(cutoffs, q));
}

export function sortLists(first: i32, end: i32): void {
  for (let q = first; q < end; q++) sortHeap(keys + listOf(q), found + listOf(q), count);
}

export function listOf(query: i32): usize {
  return (<usize>(query * count)) << 2;
}
