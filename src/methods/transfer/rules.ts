import type { Balance } from './balance.ts';
import { judgeConcentration } from './concentration.ts';
import type { Judge, Problem } from './criterion.ts';
import { concentrationScorer, matrixScorer, type Scorer, scatterScorer } from './exhaustive.ts';
import { FriedmanRubin } from './friedman-rubin.ts';
import { Scatter } from './scatter.ts';

/** A criterion in its two forms: `judge` for moving rows, and `scorer` for the exhaustive search. */
export interface Rule {
  judge(problem: Problem): Judge;
  scorer(problem: Problem): Scorer;
  /** Set only for concentration, where the number of clusters is free. */
  balance?: Balance;
  /** Whether the criterion needs a non-singular scatter matrix. */
  usesMatrix?: boolean;
}

export const SCATTER_RULE: Rule = {
  judge: (problem) => async (groups) => new Scatter(groups, problem.unit),
  scorer: scatterScorer,
};

export function matrixRule(byTrace: boolean): Rule {
  return {
    usesMatrix: true,
    judge: (problem) => (groups, progress) => FriedmanRubin.of(problem, groups, byTrace, progress),
    scorer: (problem) => matrixScorer(problem, byTrace),
  };
}

export function concentrationRule(balance: Balance): Rule {
  return {
    balance,
    judge: (problem) => judgeConcentration(problem, balance),
    scorer: (problem) => concentrationScorer(problem, balance),
  };
}
