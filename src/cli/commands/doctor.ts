/** `forel doctor`: whether this machine can run jobs on a GPU, and what to do if not. */
import { equal } from '../../base/arrays.ts';
import { type BackendSettings, GET_CHROME } from '../backends/backends.ts';
import { type Job, type Result, runJob } from '../backends/job.ts';
import { findChrome } from '../chrome/find.ts';
import { interrupted, until } from '../process/interruption.ts';
import { printable } from '../process/messages.ts';
import { RUNTIME, runCheck } from './check.ts';

type DoctorSettings = Omit<BackendSettings, 'backend'> & { check?: boolean };

/**
 * Advice for recent Ubuntu, where AppArmor grants the user namespaces that Chrome's sandbox needs only to a browser
 * installed by root.
 */
const SANDBOX =
  process.platform === 'linux'
    ? [
        'on Ubuntu 23.10 and later a downloaded Chrome stops with "No usable sandbox": have root give it an AppArmor',
        "profile that allows userns, or add --chrome-arg=--no-sandbox (it opens only forel's own page)",
      ]
    : [];
const GET_BROWSER = [
  `${GET_CHROME} or CHROME_PATH`,
  'without root: npx @puppeteer/browsers install chrome@stable --path ~/.cache/puppeteer',
  ...SANDBOX,
];
const MEND_BROWSER = [
  'check that the browser runs by itself, and update it: WebGPU needs Chrome 113 or later',
  'on Linux, ldd on the program shows any missing library; --chrome PATH tries another browser',
  ...SANDBOX,
];
const GET_DRIVER =
  process.platform === 'linux'
    ? [
        "install the GPU's Vulkan driver (mesa-vulkan-drivers, or NVIDIA's); vulkaninfo --summary should list the GPU",
        'give this user access to /dev/dri, usually by the group render',
        'in a container, pass the GPU in: --device /dev/dri, or --gpus all with NVIDIA_DRIVER_CAPABILITIES=all',
      ]
    : ["update the GPU's driver and the browser; a virtual machine or a remote session may hide the GPU"];
const MEND_GPU = [...GET_DRIVER, 'if Chrome distrusts the driver, try --chrome-arg=--ignore-gpu-blocklist'];

function report(subject: string, ...lines: string[]): void {
  const text = lines.flatMap((line) => line.split('\n')).map(printable);
  process.stdout.write(`${subject.padEnd(10)}${text.join(`\n${' '.repeat(10)}`)}\n`);
}

/** Checks and reports each step: the browser, the adapter and a trial job. Returns whether all passed. */
async function checkWebGpu({
  chrome: chosen,
  chromeArg = [],
  requireHardware,
  check,
}: DoctorSettings): Promise<boolean> {
  const { openGpu } = await import('../backends/gpu.ts');
  let cure = GET_BROWSER;
  try {
    const chrome = await findChrome(chosen);
    report('Browser', chrome ?? 'none found');
    if (!chrome) throw new Error('it needs a browser');
    cure = MEND_BROWSER;
    const gpu = await openGpu({
      chrome,
      chromeArgs: chromeArg,
      requireHardware: false,
      cautious: true,
    }).catch((error) => {
      if (error.message.startsWith('WebGPU')) cure = MEND_GPU;
      throw error;
    });
    try {
      const { name, software } = gpu.adapter;
      report('Version', gpu.version);
      report('Adapter', name);
      report(
        'Hardware',
        software ? 'no: the adapter is software, so --backend auto stays on the CPU' : 'yes',
      );
      cure = MEND_GPU;
      if (!check) {
        await compareBackends((job) => until(interrupted, gpu.run(job)));
        report('WebGPU', "works: a trial job gave the CPU's labels");
      }
      if (software) report('For a GPU', ...cure);
      if (check) {
        report('Check', 'running; paste the block below into an issue');
        if (!(await runCheck(gpu, (line) => process.stdout.write(`${line}\n`)))) return false;
      }
      return !(software && requireHardware);
    } finally {
      await gpu.close();
    }
  } catch (error) {
    report('WebGPU', `does not work: ${(error as Error).message}`);
    report('To fix', ...cure);
    return false;
  }
}

async function compareBackends(onGpu: (job: Job) => Promise<Result>): Promise<void> {
  const points = { data: new Float64Array(2000).map((_, at) => Math.sin(at * at)), dimensions: 4 };
  const job: Job = { method: 'kmeans', points, options: { k: 5, restarts: 1 } };
  const [gpu, cpu] = [await onGpu(job), await runJob(job)];
  if (!equal(gpu.labels as Int32Array, cpu.labels as Int32Array)) {
    throw new Error("a trial job's labels differ from the CPU's");
  }
}

export async function runDoctor(settings: DoctorSettings): Promise<void> {
  report('forel', RUNTIME);
  report('CPU', 'needs no browser: --backend cpu');
  if (!(await checkWebGpu(settings))) process.exitCode = 1;
}
