// The request in hand: `NearestRequest` in src/backend/contract.ts, with arrays as addresses.
export let points: usize = 0;
export let stripes = 0;
export let d = 0;
export let ward = false;
export let groups: usize = 0;
export let modifiers: usize = 0;
export let queries: usize = 0;
export let queryGroups: usize = 0;
export let queryModifiers: usize = 0;

export function setTargets(
  at: usize,
  runCount: i32,
  dimensions: i32,
  groupsAt: usize,
  traitsAt: usize,
): void {
  points = at;
  stripes = runCount;
  d = dimensions;
  groups = groupsAt;
  modifiers = traitsAt;
}

export function setQueries(at: usize, groupsAt: usize, traitsAt: usize, isWard: bool): void {
  queries = at;
  queryGroups = groupsAt;
  queryModifiers = traitsAt;
  ward = isWard;
}
