// The labels of an `Assigner`, and the logs of one pass over its points.
import { intAt, setInt } from './layout';

let labels: usize = 0;
let copies: usize = 0;
/** Per centre: its first point, and its count of points. */
let firsts: usize = 0;
let counts: usize = 0;
/** Each log is its length in bytes, then its entries. A move is a point and its new label. */
let moves: usize = 0;
let closeCalls: usize = 0;

/** Sets the arrays. If `copiesAt` is 0, each point counts once. */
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

export function setLabel(point: i32, to: i32): void {
  const from = labelOf(point);
  if (from >= 0) setInt(counts, from, intAt(counts, from) - copiesOf(point));
  setInt(counts, to, intAt(counts, to) + copiesOf(point));
  setInt(labels, point, to);
}

export function precedes(point: i32, label: i32): bool {
  return point < intAt(firsts, label);
}

/** Records a point whose label is certain as its centre's first point, if it is the lowest so far. */
export function confirm(point: i32, label: i32): void {
  if (inline.always(precedes(point, label)) && copiesOf(point) > 0) setInt(firsts, label, point);
}

export function logMove(point: i32, to: i32): void {
  const bytes = load<usize>(moves);
  store<i32>(moves + bytes, point, 4);
  store<i32>(moves + bytes, to, 8);
  store<usize>(moves, bytes + select<usize>(8, 0, to !== labelOf(point)));
}

export function logCloseCall(point: i32, verdict: i32): void {
  const bytes = load<usize>(closeCalls);
  store<i32>(closeCalls + bytes, point, 4);
  store<i32>(closeCalls + bytes, labelOf(point), 8);
  store<i32>(closeCalls + bytes, verdict, 12);
  store<usize>(closeCalls, bytes + 12);
}

/** Empties a log, and returns the length that it had. */
export function drain(log: usize): usize {
  const bytes = load<usize>(log);
  store<usize>(log, 0);
  return bytes;
}
