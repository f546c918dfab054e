import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Test files that take over about 15 s. */
const SLOW =
  /\/test\/(demo\/|cli\/batch|stress\/(faults|doctor|large)|methods\/(linkage|kmeans-large|cluster|thresholds))/;

/** Starts the slow files first, so that no core is idle at the end. A fresh install has no timings for Vitest to sort by. */
export class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (SLOW.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}
