// What the browser tests share. The site is served under a sub-path, and every test fails on a console error or on a
// request to another origin.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, afterEach } from 'node:test';
import { launch } from '../../tools/browser.js';
import { serve } from '../../tools/serve.js';

export const site = await serve(0, '/some/where/');
const browser = await launch();
const contexts = [];
export const faults = [];

afterEach(async () => {
  await Promise.all(contexts.splice(0).map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});
after(() => browser.close().then(site.close));

export async function newContext(options = {}) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, locale: 'en-US', ...options });
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  context.setDefaultTimeout(15_000);
  context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  context.on('weberror', (error) => faults.push(String(error.error())));
  context.on('request', (request) => {
    if (/^https?:/.test(request.url()) && !request.url().startsWith(site.url)) faults.push(request.url());
  });
  contexts.push(context);
  return context;
}

export const ready = (page) => page.waitForFunction(() => window.partitionLab).then(() => page);

export async function open(address = '', context = undefined) {
  const page = await (context ?? (await newContext())).newPage();
  await page.goto(address.includes('://') ? address : site.url + address);
  return ready(page);
}

/** Six empty partitions and three consumers. */
export const openEmpty = (context = undefined) => open('#example=playground', context);

export const press = (scope, name) =>
  scope
    .getByRole('button', { name, exact: typeof name === 'string' })
    .first()
    .click();
export const choose = (page, name, value) => page.getByRole('combobox', { name, exact: true }).selectOption(value);
export const fill = (page, name, text) => page.getByLabel(name, { exact: true }).fill(String(text));
export const unfold = (page, text) => page.locator('summary', { hasText: text }).first().click();
export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
export const stats = (page) => page.evaluate(() => window.partitionLab.stats());
export const saved = (page) => page.evaluate(() => window.partitionLab.scenario());
export const load = (page, scenario) => page.evaluate((s) => window.partitionLab.load(s), scenario);
export const onStep = (page, step) => page.getByRole('img', { name: new RegExp(`^Step ${step} of`) }).waitFor();
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
export const sentKeys = async (page) => (await saved(page)).commands.flatMap(([, command]) => command.key ?? []);
export const runUntil = (page, ms) => page.waitForFunction((ms) => window.partitionLab.stats().timeMs >= ms, ms);
export const readJson = async (path) => JSON.parse(await readFile(path, 'utf8'));

export async function set(page, name, value) {
  await fill(page, name, value);
  await page.keyboard.press('Enter');
}

export async function send(page, key) {
  await page.getByRole('textbox', { name: 'Key', exact: true }).fill(key);
  await press(page, 'Send');
}

/** Opens the drawer on one of its tabs. */
export async function drawer(page, button, tab = undefined) {
  const opener = page.locator('.drawer-buttons').getByRole('button', { name: button });
  if ((await opener.getAttribute('aria-expanded')) === 'false') await opener.click();
  if (tab) await press(page.locator('.drawer'), tab);
}

export async function logs(page, text) {
  if ((await page.locator('.journal').count()) === 0) await drawer(page, 'Log');
  await shows(page, '.journal li', text);
}

export const overflow = (page) =>
  page
    .locator('.stage')
    .evaluate((stage) => stage.scrollHeight - stage.clientHeight + stage.scrollWidth - stage.clientWidth);

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
  return readFile(await file.path());
}

/** Waits until the run holds just these typed keys. */
export const holds = (page, keys) =>
  page.waitForFunction(
    (keys) =>
      String(window.partitionLab?.scenario().commands.flatMap(([, command]) => command.key ?? [])) === String(keys),
    keys,
  );

export async function copyLink(page) {
  await press(page, 'Share');
  await shows(page, '[role=status]', 'Copied');
  await page.keyboard.press('Escape');
  return clipboard(page);
}

export const upload = (page, label, content) =>
  page.getByLabel(label).setInputFiles({ name: 'file', mimeType: 'text/plain', buffer: Buffer.from(content) });
