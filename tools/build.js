// Assembles the site in dist/ from cargo's wasm output. `./dev build` runs it.

import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build, transform } from 'esbuild';

const FIRST_LOAD_LIMIT = 900_000;
// Inlining and merging make the module smaller, but its gzip larger. Functions with like names compress well together.
const SMALLEST = [
  '-g',
  '--low-memory-unused',
  '-Oz',
  '--zero-filled-memory',
  '-ocimfs',
  '0',
  '--skip-pass=merge-similar-functions',
  '--flatten',
  '--rereloop',
  '-Oz',
  '-Oz',
  '--reorder-functions-by-name',
];
const profile = process.argv[2] ?? 'release';
const cargo = process.env.CARGO_TARGET_DIR ?? 'target';
const target = `${cargo}/wasm32-unknown-unknown`;
const run = promisify(execFile);
/** @param {string} path */
const text = (path) => readFile(path, 'utf8');
/** @param {string | Buffer} content */
const sha256 = (content) => createHash('sha256').update(content).digest('base64');

/** The site's files by path. @type {Map<string, string | Buffer>} */
const site = new Map();

/** @param {string} name */
const built = (name) => `${target}/${name === 'keys' && profile === 'release' ? 'worker' : profile}/${name}`;

/** @param {string} name @param {string} module @param {string[]} passes */
async function addModule(name, module, passes) {
  if (profile === 'release') {
    await run('wasm-opt', [...passes, module, '-o', module]);
    await run('wasm-opt', ['--strip-debug', '--strip-producers', module, '-o', module]);
  }
  site.set(`${name}.wasm`, await readFile(module));
}

/** Returns the module's glue, which defines `<name>Module`. @param {string} name */
async function wasm(name) {
  const [out, global] = [`${built(name)}.bound`, ['--no-modules-global', `${name}Module`]];
  await run('wasm-bindgen', ['--target', 'no-modules', ...global, '--out-dir', out, `${built(name)}.wasm`]);
  await addModule(name, `${out}/${name}_bg.wasm`, ['-O3']);
  return text(`${out}/${name}.js`);
}

/** The same for the page, which is split in two. Its glue gets the second part from `fetchPart`. */
async function pageWasm() {
  const out = `${built('page')}.bound`;
  await run('wasm-split-cli', [`${built('page')}.wasm`, out, '--out-name', 'page']);
  await run('wasm-bindgen', ['--target', 'web', '--keep-lld-exports', '--out-dir', out, `${out}/page.wasm`]);
  await addModule('views', `${out}/split_views.wasm`, ['-Oz']);
  await addModule('page', `${out}/page_bg.wasm`, SMALLEST);
  const define = { fetch: 'fetchPart', 'import.meta.url': '"file:///"' };
  const options = { bundle: true, globalName: 'pageModule', define };
  return (await build({ entryPoints: [`${out}/page.js`], ...options, write: false })).outputFiles[0].text;
}

/** @param {string} folder */
async function copy(folder) {
  for (const name of (await readdir(`static/${folder}`)).sort()) {
    site.set(`${folder}/${name}`, await text(`static/${folder}/${name}`));
  }
}

const [page, patterns, keys] = await Promise.all([pageWasm(), wasm('patterns'), wasm('keys')]);
await Promise.all(['examples', 'lessons', 'locales'].map(copy));
const incident = 'tests/data/incidents/billing';
const [earlier, later, facts] = await Promise.all(['-1.txt', '-2.txt', '.json'].map((end) => text(incident + end)));
site.set(
  'samples/group.json',
  JSON.stringify({ first: earlier.trim(), second: later.trim(), seconds: JSON.parse(facts).secondsBetween }),
);
site.set('keys.js', keys + (await text('src/ui/browser/worker.js')));

/** @type {{name: string}[]} */
const lessons = JSON.parse(String(site.get('lessons/index.json')));
const shelf = lessons.map((entry) => {
  const { title, summary, steps } = JSON.parse(String(site.get(`lessons/${entry.name}.json`)));
  return { ...entry, title, summary, steps: steps.length };
});
site.set('lessons/index.json', JSON.stringify(shelf));

/** @param {string} contents @param {Record<string, string>} define */
const bundle = async (contents, define = {}) =>
  (await build({ stdin: { contents }, bundle: true, minify: true, write: false, define })).outputFiles[0].text;

const catalogues = [...site.keys()].filter((path) => path.endsWith('.ftl'));
const code = ['page.wasm', 'views.wasm', 'patterns.wasm', 'keys.wasm', 'keys.js', ...catalogues];
const integrity = Object.fromEntries(code.map((path) => [path, `sha256-${sha256(site.get(path) ?? '')}`]));
const host = [page, patterns, await text('src/ui/browser/host.js')].join('\n');
const script = await bundle(host, { INTEGRITY: JSON.stringify(integrity) });
const boot = await bundle(await text('src/ui/browser/boot.js'));
const sheets = (await readdir('static/styles')).sort().map((name) => text(`static/styles/${name}`));
const style = (await transform((await Promise.all(sheets)).join('\n'), { loader: 'css', minify: true })).code;
const hashes = [script, style, ...[...site.keys()].sort().map((path) => site.get(path) ?? '')].map(sha256);
const version = createHash('sha256').update(hashes.join()).digest('hex').slice(0, 10);
const template = await text('index.html');

/** The first language's stands in the page, and `boot.js` may swap in another. @type {[string, string][]} */
const [[, firstScreen], ...translated] = JSON.parse((await run(`${cargo}/debug/prerender`)).stdout);
const screens = translated.map(([tag, screen]) => `<template lang="${tag}">${screen}</template>`).join('');

/** @param {{scripts: string, connect: string, head: string, script: string}} parts */
function html({ scripts, connect, head, script }) {
  const policy = `default-src 'none'; script-src ${scripts} 'sha256-${sha256(boot)}' 'wasm-unsafe-eval'; worker-src blob:; connect-src ${connect}; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  /** @type {Record<string, string>} */
  const values = {
    VERSION: version,
    POLICY: policy,
    HEAD: `${head}<style>${style}</style>`,
    FIRST_SCREEN: `${screens}<div id="app">${firstScreen}</div><script>${boot}</script>`,
    SCRIPT: script,
  };
  return template.replace(/%([A-Z_]{4,})%/g, (_, name) => values[name]);
}

const embedded = [...site].map(
  ([path, content]) =>
    `<script type="text/plain" id="asset:${path}">${gzipSync(content, { level: 9 }).toString('base64')}</script>`,
);
const offline = html({
  scripts: `'sha256-${sha256(script)}'`,
  connect: "'none'",
  head: '',
  script: `${embedded.join('\n')}\n<script>${script}</script>`,
});
site.set('partition-lab.html', offline.replace('<html ', '<html data-offline="true" '));
site.set('app.js', script);
site.set('partition-lab.d.ts', await text('static/partition-lab.d.ts'));
site.set(
  'index.html',
  html({
    scripts: "'self'",
    connect: "'self'",
    head: `<link rel="preload" href="page.wasm?v=${version}" as="fetch" crossorigin integrity="${integrity['page.wasm']}" />`,
    script: `<script async src="app.js?v=${version}"></script>`,
  }),
);

await rm('dist', { recursive: true, force: true });
for (const [path, content] of site) {
  await mkdir(dirname(`dist/${path}`), { recursive: true });
  await writeFile(`dist/${path}`, content);
}

/** @param {string} path */
const size = (path) => gzipSync(site.get(path) ?? '', { level: 9 }).length;
const first = ['index.html', 'app.js', 'page.wasm', catalogues.toSorted((a, b) => size(b) - size(a))[0]];
const sizes = first.map(size);
const total = sizes.reduce((sum, size) => sum + size);
console.log(
  `dist/ is ready. First load: ${Math.round(total / 1000)} kB gzip (${first.map((path, i) => `${path} ${Math.round(sizes[i] / 1000)}`).join(', ')})`,
);
if (profile === 'release' && total > FIRST_LOAD_LIMIT) {
  console.error(`The first load is over its limit of ${FIRST_LOAD_LIMIT / 1000} kB.`);
  process.exitCode = 1;
}
