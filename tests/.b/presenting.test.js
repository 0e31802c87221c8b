import assert from 'node:assert/strict';
import { test } from 'node:test';
import jsQR from 'jsqr';
import { choose, holds, newContext, onStep, open, press, readJson, ready, send, shows, site, stats } from './page.js';

const sized = (width, height) => newContext({ viewport: { width, height } });

/** The parts that scroll, or that reach past the window. */
const cutOff = (page) =>
  page
    .locator('html, .stage, .scroller, .lesson-text, .logs, .groups, .transport')
    .evaluateAll((parts) =>
      parts
        .filter(
          (part) =>
            part.scrollHeight > part.clientHeight + 1 ||
            part.getBoundingClientRect().bottom > innerHeight + 1 ||
            (part.matches('html, .stage, .transport') && part.scrollWidth > part.clientWidth),
        )
        .map((part) => part.className || part.tagName),
    );

for (const [width, height] of [
  [1024, 768],
  [1280, 720],
  [1920, 1080],
]) {
  for (const language of ['en', 'zh-CN']) {
    test(`every step of every lesson fits ${width}×${height} in ${language}, and points at something`, async () => {
      const [page, faults] = [await open(`?lang=${language}#lesson=why-partitions`, await sized(width, height)), []];
      await page.keyboard.press('p');
      for (const { name } of await readJson('static/lessons/index.json')) {
        const { title, steps } = await readJson(`static/lessons/${name}.json`);
        await shows(page, '.presenting .lesson h2', title[language]);
        for (const [index, step] of steps.entries()) {
          await shows(page, '.dots', new RegExp(`^${index + 1}\\D`));
          // The longest text: a wrong answer, and the last hint.
          const wrong = step.choices?.find((choice) => choice.why).text[language];
          if (wrong) await press(page.locator('.lesson'), wrong);
          for (let hint = 0; hint < step.hints?.length; hint++)
            await page.locator('.lesson-tools > button').first().click();
          if (step.kind !== 'run') await page.locator('.spot').first().waitFor();
          await page.waitForFunction(() => !document.querySelector('.playground .opening'));
          await page.evaluate(
            () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
          );
          faults.push(...(await cutOff(page)).map((part) => `${name} ${index + 1}: ${part}`));
          await page.keyboard.press('PageDown');
        }
      }
      assert.deepEqual(faults, []);
    });
  }
}

async function scan(page) {
  const code = page.getByRole('img', { name: 'QR code' });
  const [side, pixels] = await page.evaluate(
    async (png) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
      const context = new OffscreenCanvas(400, 400).getContext('2d');
      context.drawImage(image, 0, 0, 400, 400);
      return [400, [...context.getImageData(0, 0, 400, 400).data]];
    },
    [...(await code.screenshot())],
  );
  await page.keyboard.press('Escape');
  return jsQR(new Uint8ClampedArray(pixels), side, side).data;
}

test('the 45-minute plan is given without leaving presenter mode, and the room can scan along', async () => {
  const page = await open('#example=playground', await sized(1280, 720));
  await press(page, 'Present');
  await send(page, 'Ada');
  await shows(page, 'output', /partition \d/);
  await press(page, 'Why?');
  await shows(page, '.why', 'murmur2');
  for (const title of [/What Kafka is/, /Same key/, /Your first/, /Who gets what/, /Twelve signs/, /The avalanche/]) {
    await press(page, 'Lessons');
    await press(page, title);
    await shows(page, '.presenting.fitted .lesson h2', title);
  }
  await page.keyboard.press('b');
  await shows(page, '.choice[aria-pressed=true] .letter', 'B');
  await page.keyboard.press('PageDown');
  await onStep(page, 2);
  await page.keyboard.press('q');
  assert.equal(await scan(page), `${site.url}#lesson=avalanche&step=2`);
  await press(page, 'Leave the lesson');
  await holds(page, ['Ada']);
  await press(page, 'QR code');
  await holds(await open(await scan(page)), ['Ada']);
  assert.equal(await page.locator('.presenting').count(), 1);
});

test('Space, Page Down and P keep their meaning after a control was used', async () => {
  const page = await open('#lesson=crash&step=3');
  await press(page, 'All controls');
  const uses = [
    () => page.getByLabel('Timeline').click({ position: { x: 60, y: 10 } }),
    () =>
      page
        .getByLabel('Speed')
        .focus()
        .then(() => choose(page, 'Speed', { label: '2×' })),
    () => press(page, 'Log'),
  ];
  for (const use of uses) {
    await use();
    const before = await page.locator('.play').getAttribute('aria-label');
    await page.keyboard.press('Space');
    await page.locator(`.play:not([aria-label=${before}])`).waitFor();
    for (const state of ['attached', 'detached']) {
      await page.keyboard.press('p');
      await page.locator('.presenting').waitFor({ state });
    }
    await page.keyboard.press('PageDown');
    await onStep(page, 4);
    await page.keyboard.press('PageUp');
    await onStep(page, 3);
    await press(page, 'All controls');
  }
});

test('single keys are text in a field, and Space presses a button that was reached by Tab', async () => {
  const page = await open();
  await page.keyboard.type('p?');
  assert.equal(await page.locator('#key').inputValue(), 'p?');
  for (let tab = 0; tab < 2; tab++) await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  assert.equal((await stats(page)).sent, 11);
  await page.keyboard.press('?');
  await shows(page, '.popup', 'Presenter mode');
});

test('an embed fits its frame, and its full window keeps what the reader did', async () => {
  for (const [width, height] of [
    [960, 540],
    [800, 500],
    [640, 480],
    [390, 600],
  ]) {
    for (const hash of ['', '#example=two-clients', '#example=zodiac', '#lesson=same-key&step=3']) {
      const page = await open(`?embed=1${hash}`, await sized(width, height));
      await page.waitForFunction(() => !document.querySelector('.playground .opening'));
      await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
      assert.deepEqual(await cutOff(page), [], `${width} ${hash}`);
      await page.context().close();
    }
  }
  const page = await open('?embed=1&lang=en#example=playground');
  assert.equal(await page.locator('nav').count(), 0);
  await send(page, 'mine');
  const [full] = await Promise.all([page.context().waitForEvent('page'), page.getByRole('link').click()]);
  await holds(await ready(full), ['mine']);
  assert.equal(await full.locator('nav').count(), 1);
});
