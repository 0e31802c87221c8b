import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readdir, readFile } from 'node:fs/promises';
import { choose, download, drawer, fill, open, press, readJson, shows } from './page.js';

const folder = 'tests/data/key-files';
const names = (await readdir(folder)).filter((name) => name !== 'expected.json');
const { client, partitions, ...expected } = await readJson(`${folder}/expected.json`);

async function openKeys() {
  const page = await open();
  await press(page, 'Diagnose');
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

const choosing = (page, ...paths) =>
  page.getByLabel('Choose a file').setInputFiles(paths.map((path) => `tests/data/${path}`));

async function paste(page, text) {
  await page.getByLabel('Paste keys here').fill(text);
  await press(page, 'Analyse');
}

/** The figures on the page, and the loads by the CSV that it saves. */
async function assertReport(page, { records, distinct, nullKeys, perPartition }, name) {
  await shows(
    page,
    '[aria-busy=false] .figures',
    new RegExp(`mean${records}records${distinct}distinct keys?${nullKeys}null`),
  );
  const loads = Array(12).fill(0);
  const rows = String(await download(page, 'Save as CSV')).matchAll(/,(\d+),(\d+),\d+,(?:\d+|""),"?0x\w*"?\n/g);
  for (const [, count, partition] of rows) loads[partition] += Number(count);
  assert.deepEqual(loads, perPartition, name);
}

test('all ten files give the expected answer through the page', async () => {
  const page = await openKeys();
  for (const name of names) {
    await choosing(page, `key-files/${name}`);
    await shows(page, 'h3', name);
    if (name.includes('gbk')) {
      await shows(page, '[role=alert]', 'not valid UTF-8');
      await choose(page, 'Encoding', 'GB18030');
    }
    await assertReport(page, expected, name);
  }
});

const answers = await readJson('tests/data/key-answers.json');
const dumps = [];
for (const folder of ['key-dumps', 'real-dumps']) {
  const results = await readJson(`tests/data/${folder}/expected.json`);
  for (const name of await readdir(`tests/data/${folder}`)) {
    const result = answers[name]?.result ?? (results[name] ? results[name].result : results[name.split('.')[0]]);
    if (result && !name.includes('offsets')) dumps.push({ name, path: `${folder}/${name}`, result, ...answers[name] });
  }
}

test('every dump gives its result through analyzeKeys, which names the layouts that answer a question', async () => {
  const page = await open();
  const analyze = async (path, layout) =>
    page.evaluate(
      ([bytes, layout]) =>
        window.partitionLab.analyzeKeys(new Blob([new Uint8Array(bytes)]), { partitions: 12, layout }),
      [[...(await readFile(`tests/data/${path}`))], layout],
    );
  assert.equal(dumps.length, 42);
  for (const { path, result, layout } of dumps) {
    if (layout) await assert.rejects(analyze(path), /more than one way.*pass layout: \{/s, path);
    assert.deepEqual(await analyze(path, layout), result, path);
  }
  await assert.rejects(
    analyze('key-dumps/orders-with-total.csv'),
    /“customer_key””, pass layout: \{"skip":0,"heading":true,"keyColumn":2\}/,
  );
  await assert.rejects(analyze('key-dumps/describe.txt'), /holds no keys/);
  await assert.rejects(analyze('key-dumps/get-offsets.txt'), /no keys/);
  await assert.rejects(analyze('key-dumps/psql.txt', { column: 1 }), /column/);
});

test('every dump gives its result through the page, after the clicks that it asks for', async () => {
  const page = await openKeys();
  for (const { name, path, result, clicks = [] } of dumps) {
    await choosing(page, path);
    await shows(page, 'h3', name);
    for (const click of clicks) {
      await page.locator('[aria-busy=false] .asking').waitFor();
      assert.equal(await page.locator('.figures').count(), 0, name);
      await press(page, click);
    }
    await assertReport(page, result, name);
  }
});

test('a report accounts for its files, and one click changes how one was read', async () => {
  const page = await openKeys();
  await choosing(page, 'key-dumps/console-notice.txt', 'key-dumps/psql.txt');
  await shows(page, '.account', /52 lines and 50 records.*"hooli".*line 1, a notice.*line 52, the tool's footer/);
  await shows(page, '.figures', '80records8distinct keys20null');
  await press(page, 'Hash it as a key');
  await shows(page, '.figures', '80records9distinct keys0null');
  await paste(page, 'Tenants\nacme\nacme\nglobex');
  await shows(page, '.figures', '4records3distinct');
  await press(page, 'The first line is a heading');
  await shows(
    page,
    '.lead',
    'Partition 0 is the busiest, at 8.00× the mean, because of "acme", which has 66.7% of all records.',
  );
  await shows(page, '.results', /moves \d of 2 keys/);
  await page.reload();
  await shows(page, '.figures', '3records2distinct');
});

test('files that ask the same question are answered together', async () => {
  const page = await openKeys();
  await choosing(page, 'key-dumps/orders-with-total.csv', 'key-dumps/orders-with-total.csv');
  await page.locator('.preview td', { hasText: 'hooli' }).first().click();
  await shows(page, '.figures', '60records8distinct');
});

test('offsets are shown as load, also for a thousand partitions', async () => {
  const page = await openKeys();
  await choosing(page, 'real-dumps/text.offsets.txt');
  await shows(page, '.lead', 'In text, partition 0 has taken most: 5.60× the mean.');
  await paste(
    page,
    Array.from({ length: 1000 }, (_, number) => `t:${number}:${number === 617 ? 900 : 100}`).join('\n'),
  );
  await shows(page, '.bars .busiest', '617');
  assert.equal(await page.locator('.bars > div').count(), 100);
  assert.ok((await page.locator('.bars small').count()) <= 7);
});

test('pasted keys stay text in the CSV, and need a warning before they are shared', async () => {
  const page = await openKeys();
  await paste(page, 'Doe, John\n=Roe, Jane\nDoe, John');
  await press(page, 'Each whole line is a key');
  await shows(page, '.figures', '3records2distinct');
  assert.match(String(await download(page, 'Save as CSV')), /"Doe, John",2,\d+.*\n"'=Roe, Jane",1/);
  await press(page, 'Run in the Playground');
  await page.locator('.skew .bars [title*="Doe,␣John"]').waitFor();
  await press(page, 'Share');
  await shows(page, '.note', 'holds keys or names that you brought in');
  await page.getByLabel('Link', { exact: true }).waitFor();
  assert.doesNotMatch(await page.evaluate(() => navigator.clipboard.readText()), /#s=/);
});

test('so do keys that are pasted into the traffic', async () => {
  const page = await open();
  await press(page, 'Traffic');
  await choose(page, 'Keys', 'list');
  await page.locator('.why input[type=text]').first().fill('ann@example.com, bo@example.com');
  await press(page, 'Start');
  await press(page, 'Share');
  await shows(page, '.note', 'holds keys or names that you brought in');
  assert.equal(await page.evaluate(() => window.partitionLab.scenario().importedKeys), true);
});

test('the Playground shows the skew and the plan of a report on 95,000 keys', async () => {
  const page = await openKeys();
  const buffer = Buffer.from('hot\n'.repeat(5000) + Array.from({ length: 95_000 }, (_, n) => `user-${n}\n`).join(''));
  await page.getByLabel('Choose a file').setInputFiles({ name: 'keys.txt', mimeType: 'text/plain', buffer });
  await shows(page, '.lead', /at 1\.5\d× the mean, because of "hot"/);
  const [before, after] = await page.locator('figcaption b').allTextContents();
  await press(page, 'Run in the Playground');
  await shows(page, '.skew .figures', before);
  await choose(page, 'Partitioner', 'category');
  await shows(page, '.skew .figures', after);
  await page.goBack();
  await press(page, 'Run it with the plan');
  await shows(page, '.skew .figures', after);
});

test('a table that is typed is the one that is exported', async () => {
  const page = await open();
  await choose(page, 'Partitioner', 'category');
  await page
    .getByLabel(/keys.* 1$|1.*keys/i)
    .first()
    .fill('vip');
  await page
    .getByLabel(/partitions.* 1$|1.*partitions/i)
    .first()
    .fill('5');
  assert.match(String(await download(page, 'Save as Java')), /row\(to\("5"\), text\("vip"\)\);/);
  await press(page, 'Apply');
  await drawer(page, 'As text', 'Code');
  await shows(page, '.drawer', '([5], ["vip".encode()])');
});

test('a topic can only grow, and Cancel brings back the old question with its answer', async () => {
  const page = await openKeys();
  const buffer = Buffer.from(Array.from({ length: 1_500_000 }, (_, n) => `user-${n}\n`).join(''));
  await page.getByLabel('Choose a file').setInputFiles({ name: 'keys.txt', mimeType: 'text/plain', buffer });
  const [count, grown] = ['Partitions', 'Growing to'].map((name) => page.getByRole('textbox', { name }));
  await count.fill('32');
  await count.press('Enter');
  await shows(page, '[aria-busy=false]', 'Growing from 32 to 64');
  await grown.fill('24');
  await grown.press('Enter');
  await shows(page, '.notice', 'can only grow');
  await count.fill('7');
  await count.evaluate(async (field) => {
    field.dispatchEvent(new Event('change', { bubbles: true }));
    while (!document.querySelector('.progress button')) await new Promise((next) => setTimeout(next));
    document.querySelector('.progress button').click();
  });
  await shows(page, '[aria-busy=false]', 'Growing from 32 to 64');
  assert.equal(await count.inputValue(), '32');
  const csv = String(await download(page, 'Save as CSV'));
  assert.match(csv.slice(0, 200), /partition_of_64.*\n"user-0",1,/);
});

test('keys and their partitions name the client that wrote them', async () => {
  const page = await openKeys();
  const written = (client, serializer, partitions) =>
    page.evaluate(
      (options) =>
        Array.from({ length: 25 }, (_, n) => `cart-${n}`).map((key) => ({
          key,
          partition: window.partitionLab.partition({ ...options, key }),
        })),
      { client, serializer, partitions },
    );
  const which = (records) =>
    page.evaluate((records) => window.partitionLab.whichClient({ partitions: 12, records }), records);
  const table = (records) => `key,partition\n${records.map(({ key, partition }) => `${key},${partition}`).join('\n')}`;
  const [java, unsigned] = [await written('java', 'string', 12), await written('murmur2-unsigned', 'string', 12)];
  assert.deepEqual(await which(unsigned), [{ client: 'murmur2-unsigned', serializer: 'string' }]);
  assert.deepEqual(await which([...java, ...unsigned]), []);
  await assert.rejects(which([{ key: 'a', partition: 12 }]), /partition 12/);

  await paste(page, table([...java, ...(await written('sarama', 'string', 12))]));
  await shows(page, '.origin', /Two producers disagree.*Sarama/);
  await paste(page, 'key,partition\na,0\na,1\na,2\nb,3');
  await shows(page, '.origin', 'The key does not decide: "a" was found in 3 partitions.');
  await paste(page, table(java.map(({ key }, n) => ({ key, partition: n % 12 }))));
  await shows(page, '.origin', 'No known client');
  await paste(page, table(await written('librdkafka', 'avro-string:21', 5)));
  await shows(page, '.origin', /On 5 partitions.*librdkafka.*avro-string:21/);
  assert.equal(await page.getByLabel('Schema id').inputValue(), '21');
});

test('a library is found by its own name, and a schema id moves a key', async () => {
  const page = await open('#view=compare');
  await press(page, 'Clients');
  await fill(page, 'Key', 'acct-17');
  await fill(page, 'Partitions', '12');
  await fill(page, 'Find your library', 'kafka-go');
  await shows(page, '.libraries', /segmentio\/kafka-go GoBy default.*ignores the key.*With Balancer: &Hash/);
  await fill(page, 'Find your library', 'spring');
  await choose(page, 'Serializer', 'avro-string');
  for (const [id, partition] of [
    ['21', '7'],
    ['22', '5'],
  ]) {
    await fill(page, 'Schema id', id);
    await page.keyboard.press('Enter');
    await shows(page, '.libraries td b', partition);
  }
  assert.equal(await page.locator('.libraries tbody tr').count(), 1);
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
  await press(page, 'Diagnose');
  await press(page, 'Your keys');
  await shows(page, '.figures', '10,000,000records2,000,000distinct');
});
