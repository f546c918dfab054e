// The current tile of a search: a block of targets and a block of queries. See `NearestRequest` in
// src/backend/contract.ts.
export let d = 0;
export let ward = false;

export let points: usize = 0;
export let stripes = 0;
export let groups: usize = 0;
export let modifiers: usize = 0;
/** The index of the block's first target among all targets. */
export let firstTarget = 0;

export let queries: usize = 0;
export let queryGroups: usize = 0;
export let queryModifiers: usize = 0;
export let lists: usize = 0;

export function setTargets(
  at: usize,
  groupsAt: usize,
  modifiersAt: usize,
  first: i32,
  stripeCount: i32,
  dimensions: i32,
): void {
  points = at;
  groups = groupsAt;
  modifiers = modifiersAt;
  firstTarget = first;
  stripes = stripeCount;
  d = dimensions;
}

export function setQueries(
  at: usize,
  groupsAt: usize,
  modifiersAt: usize,
  listsAt: usize,
  isWard: bool,
): void {
  queries = at;
  queryGroups = groupsAt;
  queryModifiers = modifiersAt;
  lists = listsAt;
  ward = isWard;
}
