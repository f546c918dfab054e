import type { Work } from '../contract.ts';
import { compile } from './compile.ts';
import { type Code, Core } from './core.ts';
import type { Helper } from './helper.ts';

export type Command =
  | ['load', program: number, module: WebAssembly.Module]
  | ['call', program: number, routine: string, numbers: number[]]
  | ['clear', start: number, end: number, size: number]
  | ['write', address: number, bytes: Uint8Array]
  | ['read', address: number, bytes: number];

export interface Batch {
  pages: number;
  shares: boolean;
  commands: Command[];
}

export interface Reply {
  reads: Uint8Array[];
  error?: unknown;
}

/** A placeholder for the last routine's return value. The worker replaces it when it is the length of a `read`. */
const RETURNED = -1;

/** A worker's core, for one call. Commands up to the caller's next `await` go in one message. */
export class Thread extends Core {
  readonly slice = 2 ** 30;
  /** Unset once the call has ended, so that a failed call's unfinished work cannot disturb the worker's next call. */
  helper?: Helper;
  private commands: Command[] = [];
  private reads = 0;
  private reply?: Promise<Uint8Array[]>;

  constructor(work: Work, helper: Helper) {
    super(work, helper.used);
    this.helper = helper;
  }

  async load<Name extends string>(program: string): Promise<Code<Name>> {
    const module = await compile(program);
    const helper = this.borrowed();
    if (!helper.programs.includes(program))
      await helper.send([['load', helper.programs.push(program) - 1, module]]);
    const number = helper.programs.indexOf(program);
    const routines = WebAssembly.Module.exports(module).map(({ name }) => [
      name,
      (...numbers: number[]) => {
        this.commands.push(['call', number, name, numbers]);
        return RETURNED;
      },
    ]);
    return Object.fromEntries(routines);
  }

  write(address: number, { buffer, byteOffset, byteLength }: ArrayBufferView): void {
    const opensBatch = !this.commands.some(([name]) => name === 'write');
    const bytes = this.borrowed().copy(new Uint8Array(buffer, byteOffset, byteLength), opensBatch);
    this.commands.push(['write', address, bytes]);
  }

  async read(address: number, bytes: number): Promise<Uint8Array> {
    const slot = this.reads++;
    this.commands.push(['read', address, bytes]);
    this.reply ??= Promise.resolve().then(() => {
      const { commands } = this;
      [this.commands, this.reads, this.reply] = [[], 0, undefined];
      return this.borrowed().send(commands);
    });
    return (await this.reply)[slot];
  }

  protected clear(start: number, end: number, size: number): void {
    this.commands.push(['clear', start, end, size]);
  }

  private borrowed(): Helper {
    if (!this.helper) throw new Error('the call has ended');
    return this.helper;
  }
}
