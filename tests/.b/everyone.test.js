import assert from 'node:assert/strict';
import { test } from 'node:test';
import axe from 'axe-core';
import { load, newContext, open, readJson, runUntil, saved, shows, site } from './page.js';

async function check(page, label) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
    label,
  );
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), 0, label);
}

for (const [locale, colorScheme, width] of [
  ['en-US', 'light', 1366],
  ['zh-CN', 'dark', 1366],
  ['en-US', 'dark', 390],
  ['zh-CN', 'light', 390],
]) {
  test(`no view overflows or has an axe violation: ${locale}, ${colorScheme}, ${width} px`, async () => {
    const page = await open(
      '',
      await newContext({ locale, colorScheme, viewport: { width, height: 768 }, hasTouch: width < 640 }),
    );
    const click = (selector, index = 0) => page.locator(selector).nth(index)[width < 640 ? 'tap' : 'click']();
    assert.equal(await page.locator('html').getAttribute('lang'), locale === 'zh-CN' ? locale : 'en');
    await check(page, 'first screen');
    if (width > 640) {
      const scrolls = (parts) => parts.filter((part) => part.scrollHeight > part.clientHeight).length;
      assert.equal(await page.locator('html, .stage, .scroller').evaluateAll(scrolls), 0);
    }
    await load(page, { ...(await readJson('tests/data/frozen/scenario-1.json')), atMs: 10_400 });
    await click('.transport .primary');
    const subjects = [
      '.lane .chip',
      '.lane .name',
      '.logs h2 button',
      '.broker',
      '.group h2 button',
      '.consumer .head',
      '.topic button',
      '.producer .links button',
      '.producer .links button + button',
      '.partitioner .link',
    ];
    for (const subject of subjects) {
      await click(subject);
      for (const summary of await page.locator('.why summary').all()) await summary.click();
      await check(page, subject);
      await page.keyboard.press('Escape');
    }
    for (const [button, tabs] of [3, 3, 0].entries()) {
      await click('.drawer-buttons button', button);
      for (let tab = 1; tab <= tabs; tab++)
        await check(page, `drawer ${button}`).then(() => click('.drawer .tabs button', tab % tabs));
    }
    await check(page, 'the log');
    for (const [example, atMs, lens] of [
      ['lagging', 40_000, 0],
      ['avalanche', 14_000, 1],
      ['failover', 9000, 2],
      ['rebalance', 8000, 3],
      ['share-group', 4000, 3],
    ]) {
      await load(page, { ...(await readJson(`static/examples/${example}.json`)), atMs });
      await click('.toolbar .tabs button', lens);
      await check(page, example);
    }
    await page.goto(`${site.url}#example=three-consumers`);
    await page.locator('.by-owner').waitFor();
    await check(page, 'coloured by owner');
    await page.goto(`${site.url}#lesson=idle-consumers`);
    await click('.choice');
    await check(page, 'a lesson');
    for (const challenge of ['why-partitions&step=12', 'avalanche&step=7']) {
      await page.goto(`${site.url}#lesson=${challenge}`);
      await shows(page, '.dots', new RegExp(`^${challenge.split('=')[1]}`));
      await check(page, challenge);
    }
    await page.keyboard.press('q');
    await page.locator('.room-code path[d^="M0 0"]').waitFor();
    await check(page, 'a QR code');
    await page.goto(`${site.url}#example=playground`);
    await page.locator('.story').waitFor();
    for (const menu of [0, 1]) {
      await click('.menu > button', menu);
      await check(page, 'a menu');
      await page.keyboard.press('Escape');
    }
    await click('nav button', 1);
    await page.locator('.shelf li').first().waitFor();
    await check(page, 'lessons');
    await click('.shelf > header button');
    for (const kind of [1, 3]) await click('.adders button', kind).then(() => check(page, 'making a lesson'));
    await click('.maker > header .square');
    await load(page, await readJson('static/examples/playground.json'));
    await click('nav button', 2);
    for (const [tab, result] of ['.assignors', '.costs', '.libraries'].entries()) {
      await click('.compare .tabs button', tab);
      await page.locator(result).waitFor();
      await check(page, `compare ${tab}`);
    }
    await click('nav button', 3);
    await check(page, 'your group, empty');
    await click('.pastes .primary');
    await click('.your-group summary');
    await check(page, 'your group');
    await click('.diagnose .tabs button', 1);
    await click('.welcome .quiet');
    await page.locator('.by-count').waitFor();
    await check(page, 'your keys');
  });
}

test('the main job and a crash can be done by keyboard alone', async () => {
  const page = await open();
  async function tabTo(name) {
    const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    for (let tabs = 0; !name.test(await focused()); tabs++) {
      assert.ok(tabs < 100, `${name} cannot be reached`);
      await page.keyboard.press('Tab');
    }
    await page.keyboard.press('Enter');
  }
  await page.keyboard.type('user-42\n');
  await shows(page, '[aria-live]', 'consumer-3 read "user-42"');
  await tabTo(/^user-42logout/);
  await shows(page, '.why', 'billing has processed it');
  await tabTo(/^. ?consumer-3/);
  await tabTo(/^Crash$/);
  await tabTo(/^As text$/);
  await tabTo(/^Table$/);
  await shows(page, 'tr', /orders-4.*"user-42"nobody/);
});

test('a hidden tab, a resize and a new pixel density cause no burst and lose nothing', async () => {
  const page = await open('#example=two-groups');
  await runUntil(page, 500);
  const jump = await page.evaluate(async () => {
    const before = window.partitionLab.stats().timeMs;
    // No frame is drawn meanwhile, as in a hidden tab.
    for (const end = performance.now() + 1500; performance.now() < end;);
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    return window.partitionLab.stats().timeMs - before;
  });
  assert.ok(jump <= 450, `the clock jumped ${jump} ms`);
  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setDeviceMetricsOverride', {
    width: 1250,
    height: 700,
    deviceScaleFactor: 2,
    mobile: false,
  });
  await page.waitForFunction(() => {
    const canvas = document.querySelector('canvas');
    return innerWidth === 1250 && Math.abs(canvas.width - 2 * canvas.clientWidth) < 3;
  });
  assert.equal((await saved(page)).groups.length, 2);
});

test('the policy allows no other origin', async () => {
  const page = await open();
  const policy = await page.locator('meta[http-equiv=Content-Security-Policy]').getAttribute('content');
  const sources = new Set(
    policy
      .replace(/ 'sha256-\S+'/, '')
      .split(';')
      .flatMap((directive) => directive.trim().split(' ').slice(1)),
  );
  assert.deepEqual([...sources].sort(), [
    "'none'",
    "'self'",
    "'unsafe-inline'",
    "'wasm-unsafe-eval'",
    'blob:',
    'data:',
  ]);
  assert.match(policy, /^default-src 'none'; script-src 'self' 'sha256-\S+' 'wasm-unsafe-eval';/);
});
