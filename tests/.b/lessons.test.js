import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import {
  choose,
  copyLink,
  download,
  fill,
  holds,
  clipboard,
  newContext,
  onStep,
  open,
  openEmpty,
  press,
  readJson,
  runUntil,
  saved,
  send,
  set,
  shows,
  site,
  stats,
  upload,
} from './page.js';

const onward = (page) => page.locator('.onward').click();
const isSolved = async (page) => (await page.locator('.met').count()) > 0;
const plain = (text) => text.replace(/`|⟨|\|[\w-]+⟩/g, '');

test('a lesson is played by hand, survives a reload, is remembered and leads to the next', async () => {
  const page = await open();
  await press(page, 'Lessons');
  await press(page, /Same key, same partition/);
  await press(page, 'To three partitions, for balance');
  await press(page, 'Run it');
  await onStep(page, 2);
  await press(page, 'Next');
  await shows(page, '.lesson', /Not quite.*All to one partition.*Spreading would even out.*hashes to partition 4/);
  await shows(page, '.lane.spot .name', '4');
  await press(page.locator('.lesson'), 'hashes');
  await shows(page, '[role=note]', 'always the same for the same key');
  assert.equal(await page.locator('.partitioner').evaluate((card) => getComputedStyle(card).outlineStyle), 'solid');
  for (const step of [4, 5, 6, 7]) await page.keyboard.press('PageDown').then(() => onStep(page, step));
  await page.reload();
  await onStep(page, 7);
  await press(page, 'All controls');
  await choose(page, 'Partitioner', 'librdkafka');
  await press(page, 'Send');
  await shows(page, '.missing', ': 1 (needs at least 3)');
  await page.keyboard.press('PageUp').then(() => onStep(page, 6));
  await page.keyboard.press('PageDown').then(() => onStep(page, 7));
  for (let turn = 0; turn < 2; turn++) await press(page, 'Send');
  await shows(page, '.met', 'Solved');
  await press(page, 'Next: Who decides the partition');
  await shows(page, '.lesson h2', 'Who decides');
  await press(page, 'All lessons');
  await shows(page, '.shelf li', /Same key.*Done/);
});

test('the shelf has one start, four chapters, examples and a glossary, and a lesson resumes in a new tab', async () => {
  const context = await newContext();
  await (await open('#lesson=zodiac&step=3', context)).close();
  const page = await open('#view=lessons', context);
  await shows(page, '.shelf li', /Twelve signs.*Left at step 3 of 7/);
  const counts = await Promise.all(
    ['.start', '.chapter', 'li .sketch', '.glossary dt'].map((part) => page.locator(part).count()),
  );
  assert.deepEqual(counts, [1, 4, 19, 32]);
  await press(page.locator('li', { hasText: 'Whose clock' }), 'Just watch it');
  await shows(page, '.story', 'Two clocks');
  await page.goBack();
  await press(page, /Twelve signs/);
  await onStep(page, 3);
  await press(page, 'Start over');
  await onStep(page, 1);
});

/** What a learner does for each challenge that has a goal, with only the controls that its step shows. */
const plan = async (page, maySplit = false) => {
  await press(page, 'Plan it for me');
  if (maySplit) await page.locator('.why input[type=checkbox]').check();
  await press(page, 'Apply plan');
};
const faster = (page) => choose(page, 'Speed', { label: '10×' });
const times = async (count, act) => {
  for (let turn = 0; turn < count; turn++) await act();
};
const BY_HAND = {
  'why-partitions': (page) =>
    choose(page, 'Partitioner', 'default').then(() => times(2, () => press(page, 'Add Consumer'))),
  'same-key': (page) => choose(page, 'Partitioner', 'default').then(() => times(3, () => press(page, 'Send'))),
  'who-decides': (page) => set(page, 'Explicit partition (optional)', 0),
  'no-key': (page) => choose(page, 'Partitioner', 'round-robin').then(() => times(12, () => press(page, 'Send'))),
  'two-clients': (page) => choose(page, 'Partitioner', 'librdkafka-murmur2'),
  timestamps: (page) => choose(page, 'message.timestamp.type', 'LogAppendTime'),
  zodiac: plan,
  surnames: plan,
  'hot-key': (page) => faster(page).then(() => plan(page, true)),
  'more-partitions': (page) => set(page, 'New partition count', 20),
  'first-group': (page) => press(page, 'Move to a new group'),
  'who-gets-what': (page) => press(page, 'Move to a new group'),
  async subscribe(page) {
    await press(page, 'Add Topic');
    await set(page, 'Name', 'topic-9');
    await press(page, 'Next timer');
  },
  'idle-consumers': (page) => choose(page, 'Assignor', 'roundrobin'),
  async rebalance(page) {
    await set(page, 'group.instance.id', 'pod');
    await runUntil(page, (await stats(page)).timeMs + 5000);
    await press(page, 'Restart');
  },
  async 'share-groups'(page) {
    await press(page, 'Restart as a share group');
    await choose(page, 'Records a fetch may lock', 'record_limit');
    await faster(page);
  },
  crash: (page) => set(page, 'max.poll.records', 10).then(() => faster(page)),
  avalanche: (page) => set(page, 'buffer.memory', 2097152).then(() => faster(page)),
  async failover(page) {
    await choose(page, 'acks', 'all');
    await faster(page);
    await runUntil(page, (await stats(page)).timeMs + 12_000);
    await press(page, /^Broker 0/);
    await press(page, 'Crash it');
  },
};

test('the whole course can be done on a phone, with the stage, the text and "Solved" in view', async () => {
  const page = await open('#lesson=why-partitions', await newContext({ viewport: { width: 390, height: 780 } }));
  const inView = (part) => part.getBoundingClientRect().top >= 0 && part.getBoundingClientRect().bottom <= innerHeight;
  for (const { name } of await readJson('static/lessons/index.json')) {
    const { title, steps } = await readJson(`static/lessons/${name}.json`);
    await shows(page, '.lesson h2', title.en);
    for (const [index, step] of steps.entries()) {
      await onStep(page, index + 1);
      if (step.goal) await BY_HAND[name](page);
      else if (step.kind === 'challenge') await press(page, plain(step.choices.find((choice) => !choice.why).text.en));
      if (step.kind === 'challenge')
        await shows(page, '.met', 'Solved').catch((error) => assert.fail(`${name}: ${error}`));
      else if (step.kind !== 'run') assert.equal((await stats(page)).inFlight, 0);
      for (const part of await page.locator('.stage, .lesson-text > p, .onward').all())
        assert.ok(await part.evaluate(inView), `${name} ${index + 1}`);
      await onward(page);
    }
  }
  await page.locator('.shelf li').first().waitFor();
  assert.equal(await page.locator('.shelf li', { hasText: 'Done' }).count(), 19);
});

test('a Watch step ends with nothing in the air, also after a key was sent early', async () => {
  const page = await open('#lesson=zodiac&step=2');
  await send(page, 'early');
  await shows(page, '.time', '00:04.3paused');
  const isBlank = (canvas) =>
    canvas
      .getContext('2d')
      .getImageData(0, 0, canvas.width, canvas.height)
      .data.every((value) => !value);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.equal(await page.locator('canvas').evaluate(isBlank), true);
});

test('neither Show me nor Undo solves a challenge, and Undo never leaves the lesson', async () => {
  const page = await open('#lesson=who-decides&step=5');
  await press(page, 'Next');
  await onStep(page, 6);
  for (let turn = 0; turn < 3; turn++) await page.keyboard.press('Control+z');
  await onStep(page, 6);
  await press(page, 'Show me');
  await shows(page, '.shown', 'That is one way');
  await page.reload();
  await shows(page, '.shown', 'That is one way');
  assert.equal(await isSolved(page), false);
  await press(page, 'All lessons');
  await shows(page, '.shelf li', /Who decides.*Left at step 6/);
  assert.equal(await page.locator('.shelf li', { hasText: 'Done' }).count(), 0);
  await page.goBack();
  await press(page, 'Now try it yourself');
  await shows(page, '.missing', 'Still missing');
  await set(page, 'Explicit partition (optional)', 1);
  await shows(page, '.met', 'Solved');
});

test('a dead end is named, and a double click turns one step', async () => {
  const page = await open('#lesson=more-partitions');
  await page.locator('.onward').dblclick({ delay: 60 });
  await onStep(page, 2);
  await page.locator('.onward').dblclick({ delay: 60 });
  await onStep(page, 3);
  await onward(page);
  await set(page, 'New partition count', 24);
  await shows(page, '.missing', 'This can no longer be met. Partitions: 24 (needs at most 20).');
  await press(page, 'Start the step again');
  await shows(page, '.missing', 'Partitions: 10');
});

test('a step shows its own controls, and all of them on request', async () => {
  const page = await open('#lesson=why-partitions');
  const controls = () => page.locator('.theatre :is(input, select, .add):visible, .toolbar button:visible').count();
  assert.equal(await controls(), 0);
  await press(page, 'All controls');
  await send(page, 'mine');
  assert.ok((await controls()) > 10);
});

test('a link from a lesson holds the lesson, its step and what was done in it', async () => {
  const page = await open('#lesson=same-key&step=7');
  assert.equal(await copyLink(page), `${site.url}#lesson=same-key&step=7`);
  await send(page, 'mine');
  const other = await open(await copyLink(page));
  await onStep(other, 7);
  assert.equal((await saved(other)).commands.at(-1)[1].key, 'mine');

  await choose(page, 'Partitioner', 'default');
  await times(3, () => send(page, 'user-42'));
  await shows(page, '.met', 'Solved');
  const onlooker = await open(await copyLink(page));
  await shows(onlooker, '.met', 'Solved');
  await press(onlooker, 'All lessons');
  await shows(onlooker, '.shelf li', /Same key.*Left at step 7/);
  assert.equal(await onlooker.locator('.shelf li', { hasText: 'Done' }).count(), 0);
});

test('a lesson is made in the page, tried, kept, and opened from its link and its file', async () => {
  const page = await openEmpty();
  await press(page, 'Lessons');
  await press(page, 'Make a lesson');
  await press(page, 'Add Question');
  await page.keyboard.type('Where does <b>bob</b> go?');
  await press(page, 'Try it');
  await shows(page, '[role=alert]', 'step 1 needs at least two choices');
  await fill(page, 'Choice 1', 'Nowhere');
  await fill(page, 'Choice 2', 'To partition 0');
  await page.getByLabel('Right').nth(1).check();
  await fill(page, 'Reply to choice 1 (optional)', 'Every record goes somewhere.');
  await send(page, 'bob');
  await shows(page, '.tray', 'bob');
  await press(page, 'Add Caption');
  await page.keyboard.type('The hash chose.');
  await press(page, 'Add Challenge');
  await page.keyboard.type('Use two partitions.');
  await send(page, 'alice');
  await shows(page, '.tray', 'alice');
  await choose(page, 'Goal', 'used');
  await choose(page, 'Must be', '>=');
  await press(page, 'Use what I just did for Show me');
  await fill(page, 'Title', 'Bob');
  await press(page, 'Remove this step');
  await press(page.locator('.notice'), 'Undo');
  await page.reload();
  await press(page, 'Try it');
  await onStep(page, 1);
  await press(page, 'Back to making');
  await press(page, 'Copy link');
  await shows(page, '[role=status]', 'Copied');
  const [link, file] = [await clipboard(page), await download(page, 'Save as a file')];

  const learner = await open(link);
  await shows(learner, '.lesson-text', 'Where does <b>bob</b> go?');
  await press(learner, 'Nowhere');
  for (const step of [2, 3]) await onward(learner).then(() => onStep(learner, step));
  await shows(learner, '.lesson-text', /To partition 0\. Every record goes somewhere\..*The hash chose/);
  await onStep(await open(await copyLink(learner)), 3);
  await onward(learner);
  await shows(learner, '.missing', 'Partitions with records: 1 (needs at least 2)');
  await send(learner, 'user-42');
  await shows(learner, '.met', 'Solved');

  await press(learner, 'Examples');
  await upload(learner, 'Open a file', file);
  await onStep(learner, 1);
  await press(learner, 'Edit a copy');
  await shows(learner, '.maker', '4. Challenge');
  await holds(learner, ['bob']);
});

test('a lesson file, finished lessons and last work of format 1 still open', async () => {
  const [context, scenario] = [await newContext(), await readFile('tests/data/frozen/scenario-1.json', 'utf8')];
  const page = await open('', context);
  await page.evaluate((scenario) => {
    localStorage['partition-lab.lessons-done'] = 'zodiac\ncrash\n';
    localStorage['partition-lab.last'] = scenario;
  }, scenario);
  await press(page, 'Lessons');
  await shows(page, '.shelf li', /Twelve signs.*Done/);
  await shows(page, '.shelf li', /Crashes.*Done/);
  const lesson = await readFile('tests/data/frozen/lesson-1.json');
  await upload(page, 'Open a lesson file', lesson);
  for (const [index] of JSON.parse(lesson).steps.entries()) await onStep(page, index + 1).then(() => onward(page));
  await press(page, 'Examples');
  await press(page, 'Reopen my last work');
  await shows(page, '.time', '00:15.0');
  assert.equal((await saved(page)).commands.length, JSON.parse(scenario).commands.length);
});
