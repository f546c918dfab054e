// The whole script of a worker. It runs a `Thread`'s commands, and knows nothing of what they compute.
import type { Batch, Reply } from './thread.ts';

const port = globalThis.process?.getBuiltinModule?.('node:worker_threads').parentPort ?? self;
const programs: WebAssembly.Exports[] = [];
let memory: WebAssembly.Memory;

function run({ pages, commands }: Batch): Uint8Array[] {
  const reads: Uint8Array[] = [];
  let returned = 0;
  memory ??= new WebAssembly.Memory({ initial: pages });
  for (const command of commands) {
    const bytes = new Uint8Array(memory.buffer);
    if (command[0] === 'call')
      returned = (programs[command[1]][command[2]] as CallableFunction)(...command[3]);
    else if (command[0] === 'write') bytes.set(command[2], command[1]);
    else if (command[0] === 'read')
      reads.push(bytes.slice(command[1], command[1] + (command[2] < 0 ? returned : command[2])));
    else if (command[0] === 'load')
      programs[command[1]] = new WebAssembly.Instance(command[2], { env: { memory } }).exports;
    else {
      bytes.fill(0, command[1], command[2]);
      if (command[2] > bytes.length) memory.grow(Math.ceil((command[2] - bytes.length) / 2 ** 16));
    }
  }
  return reads;
}

(port as unknown as MessagePort).onmessage = ({ data }: MessageEvent<Batch>) => {
  const post = (reply: Reply, arrays: Uint8Array[]): void =>
    (port as unknown as MessagePort).postMessage(
      reply,
      arrays.map(({ buffer }) => buffer),
    );
  try {
    const reads = run(data);
    // What was written goes back too, so that one thread's garbage waits to be collected and not each one's.
    const spent = data.commands.flatMap((command) => (command[0] === 'write' ? [command[2]] : []));
    post({ reads }, [...reads, ...spent]);
  } catch (error) {
    post({ reads: [], error }, []);
  }
};
