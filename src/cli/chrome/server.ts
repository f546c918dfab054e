import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { mailbox } from './mailbox.ts';

export interface PageServer {
  /** The URL of an empty page. The scripts are served under it by name, and the mailbox under `mail/`. */
  url: string;
  close(): void;
}

/** Serves on loopback, under a path that the machine's other users and pages cannot guess. */
export async function servePage(scriptFolder: string): Promise<PageServer> {
  const root = `/${randomUUID()}/`;
  const scripts = new Set(readdirSync(scriptFolder));
  const mail = mailbox();
  const server = createServer((request, response) => {
    const name = request.url?.startsWith(root) ? request.url.slice(root.length) : undefined;
    if (name?.startsWith('mail/')) return mail(request, response);
    if (name === '') return response.writeHead(200, { 'content-type': 'text/html' }).end('<!doctype html>');
    if (name === undefined || !scripts.has(name)) return response.writeHead(404).end();
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end(readFileSync(join(scriptFolder, name)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${root}`,
    close: () => server.close().closeAllConnections(),
  };
}
