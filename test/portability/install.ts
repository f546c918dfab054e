/** Installs this package into copies of `app/`, as a user would. */
import { execFile } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';

export const ROOT = resolve(import.meta.dirname, '../..');

/** Without what npm and Vitest set for this process. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_)|npm_config_local_prefix|NODE_ENV|VITEST)/.test(name),
  ),
);

/** Gives the program's output, and throws all of it if the program fails. */
export async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { cwd, env })).stdout;
  } catch (cause) {
    const { message, stdout } = cause as Error & { stdout: string };
    throw new Error(`${message}\n${stdout}`);
  }
}

/** A tarball of the build that is in `dist`. */
export async function pack(scratch: string): Promise<string> {
  const printed = await run(
    ROOT,
    'npm',
    'pack',
    '--ignore-scripts',
    '--silent',
    '--pack-destination',
    scratch,
  );
  return join(scratch, printed.trim().split('\n').at(-1) as string);
}

/** The URL of a repository that holds the working tree, so that changes are tested before they are committed. */
export async function commit(scratch: string): Promise<string> {
  const repository = join(scratch, 'repository');
  const files = await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  }
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  const git = (...args: string[]) =>
    run(repository, 'git', ...settings.flatMap((pair) => ['-c', pair]), ...args);
  await git('init');
  await git('add', '.');
  await git('commit', '--quiet', '--message', 'Snapshot');
  return `git+${pathToFileURL(repository)}`;
}

export async function npmInstall(folder: string, ...packages: string[]): Promise<void> {
  await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages);
}

export async function install(app: string, source: string): Promise<void> {
  cpSync(join(import.meta.dirname, 'app'), app, { recursive: true });
  await npmInstall(app, source);
}
