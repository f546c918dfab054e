/** All that the visitor has set or drawn in Watch, as plain data that can be stored. */
import type { Algorithm } from './film.ts';
import { PRESETS, presetSpots, type Spot } from './sketch.ts';

export interface State {
  algorithm: Algorithm;
  radius: number;
  seed: number;
  tool: 'pen' | 'eraser';
  /** The name of the preset or drawing that is on the board. */
  source: string;
  /** The k of each source, where it is not the preset's own number of groups. */
  ks: Record<string, number>;
  /** By name: "own", then "own-2" and so on. */
  drawings: Record<string, Spot[]>;
}

export const FIRST_STATE: State = {
  algorithm: 'forel',
  radius: 18,
  seed: 0,
  tool: 'pen',
  source: 'comets',
  ks: {},
  drawings: {},
};

export function spotsOf({ source, drawings }: State): Spot[] {
  return drawings[source] ?? presetSpots(PRESETS[source]);
}

export function kOf({ source, ks }: State): number {
  return ks[source] ?? PRESETS[source].groups;
}

export function withK(state: State, k: number): State {
  return { ...state, ks: { ...state.ks, [state.source]: k } };
}

/** Puts the points on the board as another drawing. It takes the place of an empty drawing, and of no other. */
export function withNewDrawing(state: State, spots: Spot[]): State {
  const names = Object.keys(state.drawings);
  const unused = names.length === 0 ? 'own' : `own-${names.length + 1}`;
  const source = names.find((name) => state.drawings[name].length === 0) ?? unused;
  return withK({ ...state, source, drawings: { ...state.drawings, [source]: spots } }, kOf(state));
}

/** A drawing is edited in place. A preset cannot change, so its edited points become a new drawing. */
export function withEdit(state: State, spots: Spot[]): State {
  if (state.source in PRESETS) return withNewDrawing(state, spots);
  return { ...state, drawings: { ...state.drawings, [state.source]: spots } };
}
