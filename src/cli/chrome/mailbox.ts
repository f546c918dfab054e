import type { RequestListener } from 'node:http';
import { buffer } from 'node:stream/consumers';

/**
 * Holds messages between Node and a page: PUT leaves one at a URL and GET takes it away.
 * The DevTools protocol carries only text, which is too slow and too small for points.
 */
export function mailbox(): RequestListener {
  const messages = new Map<string | undefined, Uint8Array>();
  return (request, response) => {
    // No keep-alive: a socket could be reused just as the server times it out, and a GET removes its message, so it
    // cannot be retried.
    response.setHeader('connection', 'close');
    if (request.method === 'PUT') {
      buffer(request).then(
        (message) => {
          messages.set(request.url, message);
          response.writeHead(204).end();
        },
        () => response.destroy(),
      );
      return;
    }
    const message = messages.get(request.url);
    messages.delete(request.url);
    response.writeHead(message ? 200 : 404, {
      'content-type': 'application/octet-stream',
      'cache-control': 'no-store',
    });
    response.end(message);
  };
}
