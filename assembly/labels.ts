// The labels of an `Assigner`, and the logs of one pass over its points.
import { intAt, setInt } from './layout';

let labels: usize = 0;
let copies: usize = 0;
/** By centre. */
let firsts: usize = 0;
let counts: usize = 0;
/** Each log is a count, then entries of three numbers. A move is a point, its old label and its new one. */
let moves: usize = 0;
let closeCalls: usize = 0;

/** Without `copiesAt` each point is one copy. */
export function setLabels(
  labelsAt: usize,
  copiesAt: usize,
  firstsAt: usize,
  countsAt: usize,
  movesAt: usize,
  closeCallsAt: usize,
): void {
  labels = labelsAt;
  copies = copiesAt;
  firsts = firstsAt;
  counts = countsAt;
  moves = movesAt;
  closeCalls = closeCallsAt;
}

export function labelOf(point: i32): i32 {
  return intAt(labels, point);
}

export function copiesOf(point: i32): i32 {
  return copies === 0 ? 1 : intAt(copies, point);
}

function append(log: usize, point: i32, last: i32): void {
  const count = load<i32>(log);
  const entry = log + 12 * <usize>count;
  store<i32>(entry, point, 4);
  store<i32>(entry, labelOf(point), 8);
  store<i32>(entry, last, 12);
  store<i32>(log, count + 1);
}

export function relabel(point: i32, to: i32): void {
  const from = labelOf(point);
  if (from === to) return;
  append(moves, point, to);
  if (from >= 0) setInt(counts, from, intAt(counts, from) - copiesOf(point));
  setInt(counts, to, intAt(counts, to) + copiesOf(point));
  setInt(labels, point, to);
}

/** Notes a point whose label is sure. */
export function confirm(point: i32, label: i32): void {
  if (point < intAt(firsts, label) && copiesOf(point) > 0) setInt(firsts, label, point);
}

export function logCloseCall(point: i32, verdict: i32): void {
  append(closeCalls, point, verdict);
}
