import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { findProgram } from '../../tools/browser.js';
import { site } from './page.js';

const firefox = await puppeteer.launch({
  browser: 'firefox',
  executablePath: findProgram(['firefox-esr', 'firefox']),
  timeout: 90_000,
});
after(() => firefox.close());

async function open(hash) {
  const page = await firefox.newPage();
  await page.setViewport({ width: 1366, height: 768 });
  await page.goto(`${site.url}?lang=en${hash}`);
  await page.waitForFunction(() => window.partitionLab);
  return page;
}

const shows = (page, text) => page.waitForSelector(`::-p-text(${text})`);
const press = (page, text) => page.locator(`button::-p-text(${text})`).click();
const holds = (page, keys) =>
  page.waitForFunction(
    (keys) => String(window.partitionLab?.scenario().commands.flatMap(([, command]) => command.key ?? [])) === keys,
    {},
    String(keys),
  );

async function send(page, key) {
  await page.click('#key', { count: 3 });
  await page.keyboard.type(`${key}\n`);
}

test('the main job works in Firefox', async () => {
  const page = await open('');
  await page.keyboard.type('user-42');
  await page.keyboard.press('Enter');
  await shows(page, 'consumer-3 read');
  assert.equal(await page.$eval('output', (output) => output.textContent), 'partition 4');
  const summary = await page.evaluate(() => window.partitionLab.analyzeKeys(new Blob(['牛\n']), { partitions: 12 }));
  assert.equal(summary.perPartition[1], 1);
});

test('Back, a reload, a lesson and a mangled link keep the work in Firefox', async () => {
  const page = await open('#example=two-clients');
  const back = () => page.evaluate(() => history.back());
  for (const key of ['one', 'two']) await send(page, key);
  await press(page, 'Examples');
  await press(page, 'Twelve zodiac signs');
  await holds(page, []);
  await back();
  await holds(page, ['one', 'two']);

  await press(page, 'Lessons');
  await press(page, 'Twelve signs');
  await press(page, 'Run it');
  await shows(page, 'twice over');
  await page.reload();
  await shows(page, '00:04.3');
  await shows(page, 'paused');
  await press(page, 'All controls');
  await page.keyboard.press(' ');
  await page.waitForFunction(() => window.partitionLab.stats().timeMs > 4500);
  assert.equal(await page.$eval('.tool[aria-pressed]', (button) => button.ariaPressed), 'true');
  await back();
  await shows(page, 'Glossary');
  await back();
  await holds(page, ['one', 'two']);

  await press(page, 'Share');
  const link = await (await page.waitForSelector('.popup input[readonly]')).evaluate((input) => input.value);
  await holds(await open(`${new URL(link).hash.replace('=', '%3D')})。`), ['one', 'two']);
});
