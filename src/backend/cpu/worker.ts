// The whole script of a worker. It runs a `Thread`'s commands, and knows nothing of what they compute.
import type { Batch, Reply } from './thread.ts';

const port = (globalThis.process?.getBuiltinModule?.('node:worker_threads').parentPort ??
  self) as unknown as MessagePort;
const programs: WebAssembly.Exports[] = [];
let memory: WebAssembly.Memory;
/** Holds the bytes of a reply, where memory may be shared. */
let outbox: SharedArrayBuffer | undefined;
let filled = 0;

function share(bytes: Uint8Array): Uint8Array {
  // Align to 8 bytes, so that any typed array can view the copy.
  const at = 8 * Math.ceil(filled / 8);
  filled = at + bytes.length;
  if (!outbox || filled > outbox.byteLength) outbox = new SharedArrayBuffer(2 * filled);
  const copy = new Uint8Array(outbox, at, bytes.length);
  copy.set(bytes);
  return copy;
}

function run({ pages, shares, commands }: Batch): Uint8Array[] {
  const reads: Uint8Array[] = [];
  let returned = 0;
  filled = 0;
  memory ??= new WebAssembly.Memory({ initial: pages });
  for (const command of commands) {
    const bytes = new Uint8Array(memory.buffer);
    if (command[0] === 'call')
      returned = (programs[command[1]][command[2]] as CallableFunction)(...command[3]);
    else if (command[0] === 'write') bytes.set(command[2], command[1]);
    else if (command[0] === 'read') {
      const range = bytes.subarray(command[1], command[1] + (command[2] < 0 ? returned : command[2]));
      reads.push(shares ? share(range) : range.slice());
    } else if (command[0] === 'load')
      programs[command[1]] = new WebAssembly.Instance(command[2], { env: { memory } }).exports;
    else {
      bytes.fill(0, command[1], command[2]);
      if (command[3] > bytes.length) memory.grow(Math.ceil((command[3] - bytes.length) / 2 ** 16));
    }
  }
  return reads;
}

port.onmessage = ({ data }: MessageEvent<Batch>) => {
  try {
    const reads = run(data);
    // Transfer the written buffers back too, so that they do not pile up as garbage in every worker.
    const spent = data.commands.flatMap((command) => (command[0] === 'write' ? [command[2]] : []));
    const moved = data.shares ? [] : [...reads, ...spent].map(({ buffer }) => buffer);
    port.postMessage({ reads } satisfies Reply, moved);
  } catch (error) {
    port.postMessage({ reads: [], error } satisfies Reply);
  }
};
