import Papa from 'papaparse';
import { nameOf, type Race } from './race.ts';
import { reasonsOf, statusOf, tableOf } from './table.ts';
import { DATA, TASKS } from './tasks.ts';

/** A flat record for each run. What was not measured is `null`. */
function recordsOf(race: Race): Record<string, string | number | boolean | null>[] {
  return race.results.map((result) => {
    const timed = result.status === 'finished' ? result : undefined;
    const agreement = timed?.agreement;
    return {
      contestant: nameOf(result.lane, race),
      points: result.size,
      status: result.status,
      milliseconds: timed ? Number(timed.milliseconds.toPrecision(4)) : null,
      runs: timed?.runs ?? null,
      comparedWith: agreement ? nameOf(agreement.with, race) : null,
      labelsEqual: agreement?.equal ?? null,
      adjustedRand: agreement?.adjustedRand ?? null,
      reason: 'reason' in result ? result.reason : null,
    };
  });
}

function conditionsOf({ rules, gpu }: Race): Record<string, string | number | boolean | null> {
  return {
    task: TASKS[rules.task].title,
    data: DATA[rules.data],
    limitSeconds: rules.limitSeconds,
    adapter: gpu.adapter?.name ?? null,
    softwareAdapter: gpu.adapter?.software ?? null,
    cores: navigator.hardwareConcurrency,
    browser: navigator.userAgent,
  };
}

export function toJson(race: Race): string {
  return `${JSON.stringify({ ...conditionsOf(race), results: recordsOf(race) }, null, 2)}\n`;
}

/** Every row carries the conditions, so that files from several machines can be joined. */
export function toCsv(race: Race): string {
  const conditions = conditionsOf(race);
  const rows = recordsOf(race).map((record) => ({ ...record, ...conditions }));
  return `${Papa.unparse(rows, { newline: '\n' })}\n`;
}

/** The table on the page, why any times are missing and what it was measured on, to paste into an issue. */
export function toMarkdown(race: Race): string {
  const { task, data, adapter, softwareAdapter, cores, browser } = conditionsOf(race);
  const [head, ...rows] = tableOf(race)
    .flatMap((section) => [...section.children])
    .map((row) =>
      Array.from(row.children, (cell) => Array.from(cell.childNodes, (node) => node.textContent).join(' ')),
    );
  const table = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  const kind = softwareAdapter ? ' (a software adapter, not a GPU)' : '';
  const reasons = reasonsOf(race).map((reason) => `- ${reason}`);
  const paragraphs = [
    `${task} on ${data}`,
    table.join('\n'),
    reasons.join('\n'),
    statusOf(race),
    `Adapter: ${adapter ?? 'none'}${kind}. Cores: ${cores}. Browser: ${browser}`,
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
