// The page: frames, idling, answering input, and memory.

import { readdirSync, readFileSync } from 'node:fs';
import { atTheLimits, cpu, median, round, row, steady } from './measure.js';

/** @typedef {import('./measure.js').Page} Page */
/** @typedef {import('./measure.js').Open} Open */

/** CPU per frame. @param {Page} page */
async function frameCost(page, ms = 4000) {
  const count = () =>
    page.evaluate(async (ms) => {
      let frames = 0;
      for (const end = performance.now() + ms; performance.now() < end; frames++)
        await new Promise(requestAnimationFrame);
      return frames;
    }, ms);
  return cpu(page, count).then(({ ms, result }) => ms / result);
}

/** A loop that moves as many squares on a canvas, in ten colours, and does nothing else.
 * @param {Open} open @param {number} squares */
async function bareCanvas(open, squares) {
  const page = await open('about:blank');
  await page.evaluate((squares) => {
    document.body.style.margin = '0';
    const canvas = document.body.appendChild(
      Object.assign(document.createElement('canvas'), { width: 1366, height: 760 }),
    );
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    /** @param {number} now */
    const draw = (now) => {
      context.clearRect(0, 0, 1366, 760);
      for (let colour = 0; colour < 10; colour++) {
        context.fillStyle = `hsl(${36 * colour} 70% 60%)`;
        for (let i = colour; i < squares; i += 10)
          context.fillRect((i * 37.3 + now * 0.4) % 1366, (i * 11.7) % 760, 5, 5);
      }
      requestAnimationFrame(draw);
    };
    draw(0);
  }, squares);
  await page.waitForTimeout(500);
  return frameCost(page).finally(() => page.close());
}

/** @param {Open} open */
export async function frames(open) {
  for (const [records, most] of [
    [1000, 2],
    [5000, 1.5],
  ]) {
    const bare = await bareCanvas(open, records);
    const page = await open(`#example=load-${records}`);
    await page.waitForTimeout(2000);
    const flying = () => page.evaluate(() => Number(window.partitionLab?.stats().inFlight));
    const [before, cost, after] = [await flying(), await frameCost(page), await flying()];
    if ([before, after].some((count) => Math.abs(count / records - 1) > 0.1))
      throw new Error(`${before} and ${after} in flight, not ${records}`);
    row(`Frame, \`load-${records}\` (${round(after)} in flight)`, `${round(cost)} ms`, {
      baseline: `bare canvas ${round(bare)} ms`,
      ratio: `${round(cost / bare)}×`,
      goal: `at most ${most}×`,
    });
    await page.close();
  }
  const page = await open('');
  await page.evaluate((scenario) => window.partitionLab?.load(scenario), atTheLimits());
  await page.waitForTimeout(3000);
  const clock = () => page.evaluate(() => Number(window.partitionLab?.stats().timeMs));
  const [before, cost, after] = [await clock(), await frameCost(page), await clock()];
  await page.close();
  const bare = await bareCanvas(open, 5000);
  row('Frame, at the limits', `${round(cost)} ms, clock at ${round((after - before) / 4000)}×`, {
    baseline: `bare canvas ${round(bare)} ms`,
    ratio: `${round(cost / bare)}×`,
    goal: 'at most 2×',
  });
}

/** @param {Open} open */
export async function idle(open) {
  for (const [name, address] of [
    ['Idle', ''],
    ['Paused', '#example=load-5000'],
  ]) {
    const page = await open(address);
    await page.waitForTimeout(1000);
    if (address) await page.getByRole('button', { name: 'Pause' }).click();
    await page.waitForTimeout(500);
    const { ms } = await cpu(page, () => page.waitForTimeout(4000));
    row(`${name} page`, `${round(ms / 40)}% of a core`, { goal: 'under 1%' });
    await page.close();
  }
}

/** Milliseconds from an input event until the page has been laid out for it.
 * @param {Page} page @param {string} selector @param {string[]} values */
const typing = (page, selector, values) =>
  page.evaluate(
    async ({ selector, values }) => {
      const times = [];
      for (const value of values) {
        await new Promise(requestAnimationFrame);
        const input = Object.assign(/** @type {HTMLInputElement} */ (document.querySelector(selector)), { value });
        const started = performance.now();
        input.dispatchEvent(new Event('input', { bubbles: true }));
        while (input.type === 'range' && window.partitionLab?.stats().timeMs !== Number(value))
          await new Promise(requestAnimationFrame);
        // Yew renders in a microtask, and again once the stage has been measured.
        for (let turn = 0; turn < 10; turn++) await null;
        document.body.getBoundingClientRect();
        times.push(performance.now() - started);
      }
      return times;
    },
    { selector, values },
  );

/** @param {Open} open */
export async function responses(open) {
  const page = await open('');
  /** @param {number[]} times */
  const spread = (times) => `${round(median(times))} ms, worst ${round(Math.max(...times))}`;
  row(
    'Key press to preview',
    spread(
      await typing(
        page,
        '#key',
        Array.from({ length: 60 }, (_, i) => `key-${i}`),
      ),
    ),
    { goal: 'one frame' },
  );
  for (const [name, rate] of /** @type {const} */ ([
    ['1,000', 1000],
    ['10,000', 10_000],
  ])) {
    await page.evaluate((scenario) => window.partitionLab?.load(scenario), { ...steady({ rate }), atMs: 1_800_000 });
    const moments = Array.from({ length: 40 }, (_, i) => String((((i + 1) * 7919) % 18_000) * 100));
    row(`Rewind in 30 minutes of ${name} a second`, spread(await typing(page, '.timeline input', moments)), {
      goal: rate === 1000 ? '100 ms' : '',
    });
  }
  await page.evaluate(
    (scenario) => window.partitionLab?.load(scenario),
    steady({ rate: 10, partitions: 80, consumers: 30 }),
  );
  await page.getByRole('button', { name: 'Why?' }).click();
  await page.locator('.why').waitFor();
  await page.keyboard.press('Escape');
  for (const name of ['Lessons', 'Compare', 'Protocols', 'Clients', 'Diagnose', 'Your keys', 'Playground']) {
    const button = await page.getByRole('button', { name, exact: true }).elementHandle();
    const { ms } = await cpu(page, () =>
      button.evaluate(
        (element) =>
          new Promise((resolve) => {
            /** @type {HTMLElement} */ (element).click();
            setTimeout(resolve, 50);
          }),
      ),
    );
    row(`Opening ${name}, with 80 partitions and 30 consumers`, `${round(ms)} ms`);
  }
  await page.close();
}

/** @param {Open} open */
export async function memory(open) {
  for (const [name, scenario, minutes] of /** @type {const} */ ([
    ['1,000 a second', steady(), [10, 30, 60]],
    ['at the limits', atTheLimits(), [0.1, 0.5]],
  ])) {
    const sizes = [];
    for (const minute of minutes) {
      const page = await open('');
      await page.evaluate((scenario) => window.partitionLab?.load(scenario), { ...scenario, atMs: minute * 60_000 });
      sizes.push(`${round(await megabytes(page))} MB at ${minute} min`);
      await page.close();
    }
    row(`Memory, ${name}`, sizes.join(', '), { goal: minutes.length > 2 ? 'level, under 200 MB' : '' });
  }
}

/** The wasm memories and the JavaScript heap. @param {import('./measure.js').Page} page */
async function megabytes(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const wasm = await page.evaluate(() => Reflect.get(window, 'wasmBytes')());
  return (wasm + (await session.send('Runtime.getHeapUsage')).usedSize) / 1e6;
}

/** Opens each scenario of tests/data/heavy, and plays it to its last command. @param {Open} open */
export async function heavy(open) {
  for (const name of readdirSync('tests/data/heavy')) {
    const scenario = JSON.parse(readFileSync(`tests/data/heavy/${name}`, 'utf8'));
    scenario.atMs ??= scenario.commands.at(-1)[0];
    const page = await open('');
    const { seconds, longest } = await page.evaluate(async (scenario) => {
      let [longest, last] = [0, performance.now()];
      const started = last;
      const tick = () => (longest = Math.max(longest, -last + (last = performance.now())));
      const timer = setInterval(tick);
      await window.partitionLab?.load(scenario);
      clearInterval(timer);
      return { longest: tick(), seconds: (last - started) / 1000 };
    }, scenario);
    const measured = `${round(await megabytes(page))} MB; opens in ${round(seconds)} s, longest pause ${round(longest)} ms`;
    row(`Heavy scenario, \`${name.replace('.json', '')}\``, measured, { goal: 'under 400 MB' });
    await page.close();
  }
}

/** Each step is watched for a moment, and the costliest is reported. @param {Open} open */
export async function lessons(open) {
  const costs = [];
  for (const { name } of JSON.parse(readFileSync('static/lessons/index.json', 'utf8'))) {
    const page = await open(`#lesson=${name}`);
    let worst = 0;
    for (const step of JSON.parse(readFileSync(`static/lessons/${name}.json`, 'utf8')).steps) {
      await page.waitForTimeout(150);
      if (['run', 'challenge'].includes(step.kind)) worst = Math.max(worst, await frameCost(page, 1200));
      await page.keyboard.press('PageDown');
    }
    costs.push(`${name} ${round(worst)}`);
    await page.close();
  }
  row("Frame, each lesson's heaviest step", `${costs.join(', ')} ms`, { goal: 'one frame' });
}
