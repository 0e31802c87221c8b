// The first visit, over a slow link: the first picture, and the download until the page works.

import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { TYPES } from '../tools/serve.js';
import { median, round, row } from './measure.js';

const SLOW_LINK = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 0.75e6 / 8 };

/** Serves dist/ and a small text file with gzip, and counts the bytes. */
async function serveCompressed() {
  const names = readdirSync('dist', { recursive: true, encoding: 'utf8' }).filter(extname);
  const files = new Map(names.map((name) => [`/${name}`, gzipSync(readFileSync(`dist/${name}`), { level: 9 })]));
  files.set('/small.txt', gzipSync('A small text file.'));
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://localhost');
    const file = files.get(pathname);
    site.bytes += file?.length ?? 0;
    const headers = { 'content-type': TYPES[extname(pathname)] ?? 'text/plain', 'content-encoding': 'gzip' };
    response.writeHead(file ? 200 : 404, file && headers).end(file);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  const site = { url: `http://127.0.0.1:${port}/`, bytes: 0, close: () => server.close().closeAllConnections() };
  return site;
}

/** @param {import('./measure.js').Open} open */
export async function firstLoad(open) {
  const site = await serveCompressed();
  /** @param {string} address */
  async function visit(address) {
    const page = await open('about:blank');
    const session = await page.context().newCDPSession(page);
    await session.send('Network.enable');
    await session.send('Network.emulateNetworkConditions', SLOW_LINK);
    site.bytes = 0;
    await page.goto(site.url + address, { waitUntil: 'commit' });
    const painted = await page.waitForFunction(
      () => performance.getEntriesByName('first-contentful-paint')[0]?.startTime,
    );
    const isPage = address.startsWith('index');
    const working = await page.waitForFunction(
      (isPage) => (!isPage || window.partitionLab) && performance.now(),
      isPage,
    );
    const result = {
      paint: Number(await painted.jsonValue()),
      works: Number(await working.jsonValue()),
      bytes: site.bytes,
    };
    await page.close();
    return result;
  }
  const [texts, pages] = /** @type {Awaited<ReturnType<typeof visit>>[][]} */ ([[], []]);
  for (let turn = 0; turn < 5; turn++) {
    texts.push(await visit('small.txt'));
    pages.push(await visit('index.html'));
  }
  const [floor, paint] = [texts, pages].map((visits) => median(visits.map((each) => each.paint)));
  row('First picture', `${round(paint)} ms`, {
    baseline: `small text file ${round(floor)} ms`,
    ratio: `${round(paint / floor)}×`,
    goal: 'at most 2×',
  });
  const [{ bytes }, works] = [pages[0], median(pages.map((each) => each.works))];
  row('Download until the page works', `${round(bytes / 1000)} kB gzip, ${round(works / 1000)} s`, {
    goal: 'at most 900 kB',
  });

  const sharer = await open('#example=avalanche');
  await sharer.getByRole('button', { name: 'Share', exact: true }).click();
  const link = await sharer.getByLabel('Link', { exact: true }).inputValue();
  await sharer.close();
  const linked = await visit(`index.html${new URL(link).hash}`);
  row('The same, by a shared link', `${round(linked.bytes / 1000)} kB gzip`, {
    baseline: 'the plain page',
    ratio: `${round(linked.bytes / bytes)}×`,
    goal: 'at most 1.1×',
  });
  site.close();
}
