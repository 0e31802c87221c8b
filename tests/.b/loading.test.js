import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { download, faults, newContext, open, openEmpty, press, ready, saved, send, shows, site } from './page.js';

/** A page whose wasm arrives only once `release` is called. */
async function stalled(address, options) {
  const page = await (await newContext(options)).newPage();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**/page.wasm*', (route) => released.then(() => route.continue()));
  await page.goto(site.url + address, { waitUntil: 'domcontentloaded' });
  return { page, release };
}

const portal = { contentType: 'text/html', body: '<h1>Sign in to the Wi-Fi</h1>' };
const expectFaults = (pattern) => assert.ok(faults.splice(0).every((fault) => pattern.test(fault)));

test('the first screen is there before the wasm, and what is typed and sent there is kept', async () => {
  const { page, release } = await stalled('', { locale: 'zh-CN' });
  await shows(page, '.story', '把消息流分成多个');
  assert.equal(await page.locator('.lane .chip').count(), 10);
  await page.locator('#key').fill('user-42');
  await page.locator('#value').fill('ear');
  await page.keyboard.press('Enter');
  release();
  const { key, value } = (await saved(await ready(page))).commands.at(-1)[1];
  assert.deepEqual([key, value], ['user-42', 'ear']);
  await page.keyboard.type('ly');
  assert.equal(await page.locator('#value').inputValue(), 'early');
});

test('a link or a lesson never shows the default run, and needs no second module', async () => {
  const sharer = await open('#example=zodiac');
  await press(sharer, 'Share');
  const link = await sharer.getByLabel('Link', { exact: true }).inputValue();
  for (const address of [link.slice(site.url.length), '#lesson=zodiac']) {
    const { page, release } = await stalled(address);
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.evaluate(() => {
      const look = () => (window.sawDefault ||= document.getElementById('app').textContent.includes('orders'));
      new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
      look();
    });
    release();
    await shows(page, '.logs h2', 'people');
    assert.equal(await page.evaluate(() => window.sawDefault), false);
    assert.doesNotMatch(requests.join(), /keys\.|patterns\./);
  }
});

test('a lazy file that arrives wrong is fetched again', async () => {
  const page = await open();
  for (const file of ['examples/zodiac.json', 'keys.wasm']) {
    await page.route(`**/${file}*`, (route) => route.fulfill(portal), { times: 1 });
  }
  await press(page, 'Examples');
  await press(page, /zodiac/i);
  await shows(page, '.logs h2', 'people');
  await press(page, 'Share');
  await shows(page, '[role=status]', 'Copied');
  expectFaults(/integrity|digest|keys\.wasm/i);
});

test("another release's code is never run: the page asks for a reload, and recovers", async () => {
  const page = await open();
  const other = await readFile('dist/patterns.wasm');
  await page.route('**/keys.wasm*', (route) => route.fulfill({ body: other }), { times: 2 });
  await press(page, 'Share');
  await shows(page, '[role=alert]', 'reload the page');
  await page.keyboard.press('Escape');
  await press(page, 'Share');
  await shows(page, '[role=status]', 'Copied');
  expectFaults(/integrity|digest|keys\.wasm/i);
});

async function offersTheRun(page) {
  await shows(page, '#failure', 'has stopped');
  assert.equal(JSON.parse(await download(page, /Download my scenario/)).commands[0][1].key, 'precious');
}

test('the rest of the page is fetched only for a user, and can be tried again if it arrives wrong', async () => {
  const page = await (await newContext()).newPage();
  let asked = 0;
  await page.route('**/views.wasm*', (route) => (asked++, route.fulfill(portal)));
  await page.goto(site.url);
  await ready(page);
  assert.equal(asked, 0);
  await press(page, 'Compare');
  await shows(page, '[role=alert]', 'views.wasm');
  await page.unroute('**/views.wasm*');
  await press(page, 'Try again');
  await shows(page, '.compare h2', 'Compare');
  expectFaults(/integrity|digest|views\.wasm|fetch/i);
});

test('wasm that fails to load shows the failure screen, with the run to download', async () => {
  const page = await openEmpty();
  await send(page, 'precious');
  await page.route('**/page.wasm*', (route) => route.fulfill(portal));
  await page.reload();
  await offersTheRun(page);
  expectFaults(/integrity|digest|page\.wasm/i);
});

test('a panic shows the failure screen with its message', async () => {
  const page = await openEmpty();
  await send(page, 'precious');
  // Yew panics when the browser will not make an element.
  await page.evaluate(() => {
    Node.prototype.insertBefore = () => {
      throw new Error('refused');
    };
  });
  await press(page, 'Why?');
  await offersTheRun(page);
  await shows(page, '#failure pre', 'panicked');
  await page.close();
  expectFaults(/unreachable|refused|failed to insert/);
});

test('running out of memory shows the failure screen', async () => {
  const context = await newContext();
  await context.addInitScript(() => {
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = (...parts) =>
      instantiate(...parts).then((instance) => ((window.memory ??= instance.exports.memory), instance));
  });
  const page = await openEmpty(context);
  await send(page, 'precious');
  await page.evaluate(() => {
    window.memory.grow(65_536 - window.memory.buffer.byteLength / 65_536);
    const traffic = { topic: 't', rate: 1000, valueBytes: 1, keys: { users: 10_000 } };
    const topics = [{ name: 't', partitions: 500 }];
    window.partitionLab.load({ version: 2, topics, producers: [{ name: 'p', traffic }], atMs: 600_000 });
  });
  await offersTheRun(page);
  await page.close();
  expectFaults(/unreachable/);
});
