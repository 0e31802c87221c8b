// A plain static server for dist/, on loopback. `./dev serve`, the browser tests and the benchmarks use it.

import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
import { watch } from './watch.js';

/** @typedef {ReturnType<typeof watch>} Reloader */

/** @type {Record<string, string>} */
export const TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.wasm': 'application/wasm',
};
const root = fileURLToPath(new URL('../dist', import.meta.url));

/** @param {number} port 0 takes any free one.
 * @param {string} base The path that the site is served under.
 * @param {Reloader} [reloader] Makes open pages follow each rebuild.
 * @returns {Promise<{url: string, close(): void}>} */
export function serve(port, base = '/', reloader = undefined) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://localhost');
    if (reloader?.answer(pathname, response)) return;
    const file = join(root, normalize(`/${pathname.slice(base.length) || 'index.html'}`));
    const content = pathname.startsWith(base) && (await readFile(file).catch(() => false));
    response.writeHead(content ? 200 : 404, { 'content-type': TYPES[extname(file)] ?? 'text/plain; charset=utf-8' });
    response.end(content && reloader && file.endsWith('index.html') ? content + reloader.tag : content || 'Not found');
  });
  return new Promise((resolve, reject) => {
    server.on('error', reject).listen(port, '127.0.0.1', () => {
      const address = /** @type {import('node:net').AddressInfo} */ (server.address());
      resolve({ url: `http://127.0.0.1:${address.port}${base}`, close: () => server.close().closeAllConnections() });
    });
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const port = Number(process.env.PORT ?? 8080);
  const { url } = await serve(port, '/', process.argv.includes('--watch') ? watch() : undefined).catch((error) => {
    console.error(`Cannot serve on port ${port} (${error.code}). Choose another with PORT=8081 ./dev serve`);
    process.exit(1);
  });
  console.log(`Partition Lab is at ${url}`);
}
