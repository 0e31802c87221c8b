import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import {
  download,
  fill,
  logs,
  newContext,
  onStep,
  open,
  openEmpty,
  press,
  ready,
  runUntil,
  saved,
  send,
  shows,
  site,
  stats,
  upload,
} from './page.js';

async function savesAPicture(page) {
  const png = await download(page, 'Save the stage as PNG');
  const dark = await page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      return context.getImageData(0, 0, image.width, image.height).data.filter((value) => value < 60).length;
    },
    [...png],
  );
  assert.ok(dark > 20_000, `only ${dark} dark values, so no text`);
}

test('markup in a key, a name or a lesson stays text', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const page = await openEmpty();
  const scenario = { ...(await saved(page)), producers: [{ name: markup }] };
  await press(page, 'Lessons');
  await upload(
    page,
    'Open a lesson file',
    JSON.stringify({
      version: 1,
      title: { en: markup },
      scenario,
      steps: [{ kind: 'challenge', text: { en: markup } }],
    }),
  );
  await shows(page, '.lesson-text', markup);
  await send(page, markup);
  await logs(page, '<img␣src=x');
  await press(page, 'More');
  await shows(page, '.why h2', markup);
  assert.equal(await page.locator('img').count(), 0);
});

test('a link and a file replay the same moment, and acting in the past forks', async () => {
  const page = await open('#example=no-key');
  await runUntil(page, 2100);
  await press(page, 'Pause');
  await send(page, '牛');
  await press(page, 'Next event');
  const [before, scenario] = [await stats(page), await saved(page)];
  await press(page, 'Share');
  await shows(page, '[role=status]', 'Copied');
  const other = await open(await page.evaluate(() => navigator.clipboard.readText()));
  assert.deepEqual([await stats(other), await saved(other)], [before, scenario]);
  assert.deepEqual(JSON.parse(await download(page, 'Save as a file')), scenario);
  await savesAPicture(page);

  await fill(other, 'Timeline', 1000);
  await press(other, 'Add Consumer');
  assert.deepEqual(
    (await saved(other)).commands.map(([, command]) => command.do),
    ['add-consumer'],
  );
  await press(other, 'Undo');
  assert.deepEqual((await saved(other)).commands, scenario.commands);
  await press(other, 'Undo');
  assert.deepEqual((await saved(other)).producers, [{ name: 'producer-1' }]);
  await press(other, 'Redo');
  assert.deepEqual((await saved(other)).producers, scenario.producers);
});

test('work survives a reload, tabs keep apart, and bad links and files leave it alone', async () => {
  const context = await newContext();
  const [one, two] = [await openEmpty(context), await open('#example=two-groups', context)];
  await send(one, 'first');
  await send(two, 'second');
  const key = async (page) => (await saved(await ready(page))).commands.map(([, command]) => command.key);
  await Promise.all([one.reload(), two.reload()]);
  assert.deepEqual([await key(one), await key(two)], [['first'], ['second']]);
  await one.goto(`${site.url}#s=eJzLSM3J`);
  await shows(one, '[role=alert]', 'The link is damaged');
  await press(one, 'Examples');
  for (const [content, cause] of [
    ['{"version": 9}', 'format version 9'],
    [' '.repeat(8 * 2 ** 20 + 1), 'limit of 8 MiB'],
    [Buffer.from([0x7b, 0xcd, 0xf5]), 'not UTF-8'],
    [
      '{"version": 1, "commands": [[9000, {"do": "delete-topic", "topic": "x"}]]}',
      'Command 1 of the scenario was refused',
    ],
  ]) {
    await upload(one, 'Open a file', content);
    await shows(one, '[role=alert]', cause);
  }
  assert.deepEqual(await key(one), ['first']);
  await upload(
    one,
    'Open a file',
    Buffer.from(`\ufeff${await readFile('tests/data/frozen/scenario-1.json', 'utf8')}`, 'utf16le'),
  );
  await shows(one, '.time', '00:15.0');
});

test('the page works without storage', async () => {
  const context = await newContext();
  await context.addInitScript(() => {
    for (const name of ['localStorage', 'sessionStorage']) {
      Object.defineProperty(window, name, {
        get: () => {
          throw new Error('denied');
        },
      });
    }
  });
  const page = await open('#lesson=idle-consumers', context);
  await press(page, '中文');
  await shows(page, '.lesson h2', '八十个分区');
  await press(page, '退出课程');
  await press(page, 'bob');
  await shows(page, '[role=alert]', '存储已满或被禁用');
  await press(page, '日志');
  await logs(page, '"bob" 写入');
});

test('the offline file does everything from disk', async () => {
  const page = await open(
    `${pathToFileURL('dist/partition-lab.html')}#lesson=subscribe`,
    await newContext({ offline: true }),
  );
  for (const step of [2, 3, 4, 5, 6]) await page.keyboard.press('PageDown').then(() => onStep(page, step));
  await shows(page, '.lesson', 'It got topic-1-0, topic-2-0');
  await press(page, 'Share');
  await shows(page, '.popup', 'a path on your disk');
  await savesAPicture(page);
  await press(page, 'Diagnose');
  await press(page, 'Your keys');
  await press(page, 'Try a sample');
  await shows(page, '.figures', '2.07×');
  await press(page, '中文');
  await shows(page, 'h2', '你的 Key');
});
