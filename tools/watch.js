// For `./dev serve --quick`: rebuilds the site when a source is saved, and tells open pages to reload.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { watch as watchFiles } from 'node:fs';

/** Editors write a file in several steps. */
const SETTLE_MS = 100;

export function watch() {
  /** @type {Set<import('node:http').ServerResponse>} */
  const pages = new Set();
  let [builds, isDue] = [Promise.resolve(), false];

  async function rebuild() {
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    isDue = false;
    const [status] = await once(spawn('./dev', ['build', '--quick'], { stdio: 'inherit' }), 'exit');
    if (status === 0) pages.forEach((page) => page.write('data: reload\n\n'));
  }

  // Folders are watched, since an editor that replaces a file ends a watch on the file itself.
  for (const folder of ['src', 'static', '.']) {
    watchFiles(folder, { recursive: folder !== '.' }, (_, name) => {
      if (isDue || (folder === '.' && name !== 'index.html' && name !== 'Cargo.toml')) return;
      isDue = true;
      builds = builds.then(rebuild);
    });
  }

  return {
    tag: '<script src="reload.js"></script>',

    /** Says whether the request was its own. @param {string} path @param {import('node:http').ServerResponse} response */
    answer(path, response) {
      if (path === '/reload.js') {
        response.writeHead(200, { 'content-type': 'text/javascript' });
        response.end("new EventSource('rebuilds').onmessage = () => location.reload();");
      } else if (path === '/rebuilds') {
        response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
        pages.add(response.on('close', () => pages.delete(response)));
      }
      return response.headersSent;
    },
  };
}
