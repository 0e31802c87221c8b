// Nothing that the user made is lost, and each entry of the history comes back as it was left.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  clipboard,
  copyLink,
  download,
  fill,
  holds,
  load,
  logs,
  newContext,
  onStep,
  open,
  openEmpty,
  press,
  readJson,
  ready,
  runUntil,
  saved,
  send,
  sentKeys,
  shows,
  site,
  stats,
} from './page.js';

test('Back and Forward bring each run back, also after a reload', async () => {
  const page = await open('#example=two-clients');
  for (const key of ['one', 'two']) await send(page, key);
  await press(page, 'Inside the group');
  await press(page, 'Examples');
  await press(page, 'A fresh Playground');
  await holds(page, []);
  await send(page, 'three');
  await page.goto(`${site.url}#example=zodiac`);
  await shows(page, '.story', 'zodiac');
  await page.reload();
  await ready(page);
  await page.goBack();
  await holds(page, ['three']);
  await page.goBack();
  await holds(page, ['one', 'two']);
  await page.reload();
  await holds(page, ['one', 'two']);
  await page.locator('.inside-group').waitFor();
  await page.goForward();
  await holds(page, ['three']);
});

test('views and lessons are entries, and a reload stays in place', async () => {
  const page = await openEmpty();
  await send(page, 'mine');
  await press(page, 'Lessons');
  await press(page, /Twelve signs/);
  await press(page, 'Run it');
  await runUntil(page, 500);
  await page.keyboard.press('p');
  await page.reload();
  await shows(page, '.presenting .time', '00:04.3paused');
  await page.goBack();
  await shows(page, '.shelf', 'Glossary');
  await page.goBack();
  await holds(page, ['mine']);
  await shows(page, '[aria-current]', 'Playground');
  await page.goForward();
  await page.goForward();
  await onStep(page, 2);
  await page.keyboard.press('Escape');
  await press(page, 'Diagnose');
  await press(page, 'Your keys');
  await page.getByLabel('Paste keys here').fill('a\nb\na');
  await press(page, 'Analyse');
  await shows(page, '.figures', '3records');
  await page.reload();
  await shows(page, '.figures', '3records');
  assert.equal(await page.getByLabel('Paste keys here').inputValue(), 'a\nb\na');
  await press(page, 'Playground');
  await holds(page, ['mine']);
});

test('the last work is the whole of it, and earlier work is not overwritten by it', async () => {
  const context = await newContext();
  const page = await openEmpty(context);
  await send(page, 'a');
  await page.reload();
  for (const key of ['b', 'c']) await send(await ready(page), key);
  await page.goto(`${site.url}#lesson=same-key&step=7`);
  await onStep(page, 7);
  await send(page, 'in a lesson');
  await press(page, 'Leave the lesson');
  await holds(page, ['a', 'b', 'c']);
  await press(page, 'Examples');
  await press(page, 'Reopen my last work');
  await page.locator('.popup').waitFor({ state: 'detached' });
  await holds(page, ['a', 'b', 'c']);
  await page.close();

  const later = await open('#example=two-groups', context);
  await send(later, 'd');
  await press(later, 'Examples');
  await press(later, 'orders · 3 actions');
  await holds(later, ['a', 'b', 'c']);
});

test('full storage is reported at the first change, and the tab asks before it closes', async () => {
  const page = await openEmpty();
  await page.evaluate(() => {
    for (let size = 1 << 22, index = 0; size >= 1;) {
      try {
        localStorage.setItem(index++, 'x'.repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await send(page, 'precious');
  await shows(page, '[role=alert]', 'will be gone when you close the tab');
  await press(page, 'Examples');
  await press(page, 'Two groups');
  await press(page.locator('.at-risk'), 'Reopen my last work');
  await holds(page, ['precious']);
  await page.reload();
  await page.locator('.at-risk').waitFor();
  await press(page, 'Overview');
  const [dialog] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
  await dialog.dismiss();
  assert.match(String(await download(page, 'Save as a file')), /precious/);
  await page.locator('.at-risk').waitFor({ state: 'detached' });
  await send(page, 'more');
  await page.locator('.at-risk').waitFor();
  await page.evaluate(() => localStorage.clear());
  await send(page, 'safe');
  await page.locator('.at-risk').waitFor({ state: 'detached' });
});

test('a story goes on after an early key, also across a reload and a rewind', async () => {
  const page = await open('#example=avalanche');
  await press(page, 'Overview');
  await send(page, 'early');
  assert.equal(await page.locator('.notice').count(), 0);
  await page.keyboard.press('+');
  await logs(page, /broker 1/i);
  await runUntil(page, 5500);
  await page.reload();
  await fill(await ready(page), 'Timeline', 4000);
  await send(page, 'again');
  assert.equal((await saved(page)).commands.at(-1)[1].fault, 'hang');

  await page.goto(`${site.url}#lesson=same-key&step=2`);
  await onStep(page, 2);
  await send(page, 'early');
  assert.deepEqual([(await sentKeys(page)).length, await page.locator('.notice').count()], [7, 0]);
});

test('Copy link takes the moment of copying', async () => {
  const page = await open('#example=two-groups');
  await press(page, 'Share');
  await shows(page, '[role=status]', 'Copied');
  const [first, later] = [await clipboard(page), (await stats(page)).timeMs + 1000];
  await runUntil(page, later);
  await press(page, 'Copy link');
  await page.waitForFunction((first) => document.querySelector('.popup input').value !== first, first);
  assert.ok((await stats(await open(await page.getByLabel('Link', { exact: true }).inputValue()))).timeMs >= later);
});

test('a link opens as it comes out of a mail or a chat, and an address that means nothing says so', async () => {
  const page = await openEmpty();
  await send(page, 'shared');
  const link = await copyLink(page);
  const mangled = ['.', ')', '。', '?from=groupmessage'].map((ending) => link + ending);
  for (const address of [...mangled, `${link.slice(0, 80)}%0A${link.slice(80)}`, link.replace('#s=', '#s%3D')])
    assert.deepEqual(await sentKeys(await open(address)), ['shared'], address);
  await shows(await open('#s'), '[role=alert]', 'The link is damaged');
});

test('the first screen is work like any other, touched or not', async () => {
  const page = await open();
  const welcome = await sentKeys(page);
  await press(page, 'Lessons');
  await press(page, /Twelve signs/);
  await onStep(page, 1);
  await page.goBack();
  await page.locator('.shelf').waitFor();
  await page.goBack();
  await page.locator('.story').waitFor();
  await holds(page, welcome);

  const other = await open();
  await send(other, 'mine');
  await other.reload();
  await press(await ready(other), /Start here/);
  await onStep(other, 1);
  await other.reload();
  await press(other, 'Leave the lesson');
  await holds(other, [...welcome, 'mine']);
});

test('two tabs on one work keep both, and a lesson in the making outlasts other work', async () => {
  const context = await newContext();
  const one = await openEmpty(context);
  await press(one, 'Lessons');
  await press(one, 'Make a lesson');
  await press(one, 'Add Caption');
  await fill(one, 'Title', 'Draft');
  const two = await open('', context);
  await press(two, 'Examples');
  await press(two, 'Reopen my last work');
  await fill(two, 'Title', 'Other draft');
  await fill(one, 'Title', 'First draft');
  await Promise.all([one.close(), two.close()]);
  const later = await open('', context);
  for (let turn = 0; turn < 8; turn++) {
    await load(later, await readJson('static/examples/playground.json'));
    await send(later, 'key');
  }
  await press(later, 'Examples');
  await shows(later, '.menu-list', 'Lesson: Other draft');
  assert.equal(await later.getByRole('button', { name: 'orders · 1 action' }).count(), 5);
  await press(later, 'Lesson: First draft');
  await shows(later, '.maker', '1. Caption');
});

test('a lesson that arrives late does not override a later choice', async () => {
  const page = await open('#view=lessons');
  const held = page.waitForEvent('request', (request) => request.url().includes('zodiac'));
  let release;
  await page.route('**/lessons/zodiac*', (route) => (release = () => route.continue()));
  await press(page, /Twelve signs/);
  await held;
  await press(page, 'Compare');
  await Promise.all([page.waitForEvent('requestfinished'), release()]);
  await press(page, 'Clients');
  assert.equal(await page.locator('.lesson').count(), 0);
});
