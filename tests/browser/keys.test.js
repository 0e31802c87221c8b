import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readdir, readFile } from 'node:fs/promises';
import { choose, download, fill, open, press, readJson, shows } from './page.js';

const folder = 'tests/data/key-files';
const names = (await readdir(folder)).filter((name) => name !== 'expected.json');
const { client, partitions, ...expected } = await readJson(`${folder}/expected.json`);

async function openKeys() {
  const page = await open();
  await press(page, 'Your keys');
  return page;
}

test('all ten files give the expected answer through analyzeKeys', async () => {
  const page = await open();
  const analyze = async (name, encoding) =>
    page.evaluate(
      ([bytes, options]) => window.partitionLab.analyzeKeys(new Blob([new Uint8Array(bytes)]), options),
      [[...(await readFile(`${folder}/${name}`))], { client, partitions, encoding }],
    );
  assert.equal(names.length, 10);
  for (const name of names)
    assert.deepEqual(await analyze(name, name.includes('gbk') ? 'gb18030' : undefined), expected, name);
  await assert.rejects(analyze('counts-excel-gbk.csv'), /not valid UTF-8/);
});

test('all ten files give the expected answer through the page', async () => {
  const page = await openKeys();
  for (const name of names) {
    await page.getByLabel('Choose a file').setInputFiles(`${folder}/${name}`);
    await shows(page, 'h3', name);
    if (name.includes('gbk')) {
      await shows(page, '[role=alert]', 'not valid UTF-8');
      await choose(page, 'Encoding', 'GB18030');
    }
    await shows(page, '.figures', /49records9distinct keys0null/);
    await shows(page, '.preview mark', /王|007/);
    const loads = Array(partitions).fill(0);
    for (const row of await page.getByRole('group', { name: 'Hottest keys' }).locator('tbody tr').all()) {
      const [, records, , partition] = await row.locator('td').allTextContents();
      loads[partition] += Number(records);
    }
    assert.deepEqual(loads, expected.perPartition, name);
  }
});

test('a doubtful file waits for the user, whose keys then drive the Playground', async () => {
  const page = await openKeys();
  await page.getByLabel('Paste keys here').fill('Doe, John\n=Roe, Jane\nDoe, John');
  await press(page, 'Analyse');
  await shows(page, '[role=alert]', 'may separate columns, or be part of every key');
  assert.equal(await page.locator('.figures').count(), 0);
  await choose(page, 'Layout', 'lines');
  await shows(page, '.figures', '3records2distinct');
  assert.match(String(await download(page, 'Save as CSV')), /"Doe, John",2,\d+.*\n"'=Roe, Jane",1/);
  await press(page, 'Run in the Playground');
  await page.locator('.skew .bars [title*="Doe,␣John"]').waitFor();
  await press(page, 'Share');
  await shows(page, '.note', 'holds keys from your file');
  await page.getByLabel('Link', { exact: true }).waitFor();
  assert.doesNotMatch(await page.evaluate(() => navigator.clipboard.readText()), /#s=/);
});

test('ten million keys show progress, can be cancelled, and leave the page usable', async () => {
  const page = await openKeys();
  await page.locator('.keys').evaluate((view) => {
    const part = (start) => Array.from({ length: 500_000 }, (_, index) => `user-${start + index}\n`).join('');
    const parts = [0, 1, 2, 3].map((number) => new Blob([part(number * 500_000)]));
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(Array(5).fill(parts).flat(), 'big.txt'));
    view.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  });
  await page.waitForFunction(() => {
    const { value } = document.querySelector('progress') ?? {};
    if (value > 0 && value < 100) document.querySelector('.inline button').click();
    return value > 0 && value < 100;
  });
  await press(page, 'Read it again');
  await press(page, 'Playground');
  await fill(page, 'Key', 'user-42');
  await shows(page, 'output', 'partition 4');
  await press(page, 'Your keys');
  await shows(page, '.figures', '10,000,000records2,000,000distinct');
});
