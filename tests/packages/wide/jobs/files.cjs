const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { PassThrough, Readable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const zlib = require('node:zlib');
const { buffer, called, digest, enter, once, read, sleep, text } = require('../support.cjs');

const tree = { 'in/a.txt': 'é'.repeat(500), 'in/b/c.js': 'c' };
const zip = () => Buffer.from(require('fflate').zipSync({ 'a.txt': Buffer.from('é'.repeat(50)) }));
const unzip = (bytes) => Object.entries(require('fflate').unzipSync(bytes)).map(([name, data]) => [name, data.length]).sort();

/** Keeps changing a file until `noticed` settles. */
function changeUntil(noticed) {
  const timer = setInterval(() => fs.appendFileSync('in/a.txt', '.'), 100);
  return noticed.finally(() => clearInterval(timer));
}

async function throughStreams({ Readable, Transform, pipeline }) {
  const source = new Readable({ read() { this.push('é'); this.push(null); } });
  const twice = new Transform({ transform: (chunk, _, done) => done(null, `${chunk}${chunk}`) });
  enter();
  await once(source.pipe(twice).pipe(fs.createWriteStream('out')), 'close');
  return [read('out'), typeof pipeline];
}

async function gracefully(graceful) {
  enter(tree);
  return [(await text(graceful.createReadStream('in/a.txt'))).length, await called((done) => graceful.readdir('in', done))];
}

module.exports = {
  'graceful-fs': gracefully,
  async 'fs-extra-v10'(extra) {
    enter(tree);
    await extra.copy('in', 'copy', { preserveTimestamps: true });
    await extra.move('copy/b', 'd/e');
    await extra.outputJson('d/f/g.json', { a: 1 });
    return [await extra.readJson('d/f/g.json'), fs.readdirSync('d', { recursive: true }).sort()];
  },
  'glob-v7': (glob) => (enter(tree), called((done) => glob('in/**/*.{js,txt}', done))),
  globby: ({ globby }) => (enter({ ...tree, 'in/.gitignore': '*.js' }), globby('**', { cwd: 'in', gitignore: true })),
  'chokidar-v3': ({ watch }) => (enter(tree), changeUntil(once(watch('in'), 'change').then(([file]) => file))),
  '@parcel/watcher': ({ subscribe }) => changeUntil(new Promise((resolve) => subscribe(`${enter(tree)}/in`, (_, [{ type }]) => resolve(type), { backend: 'inotify' }))),
  watchpack(Watchpack) {
    const [folder, watcher] = [enter(tree), new Watchpack({ aggregateTimeout: 1 })];
    watcher.watch({ files: [`${folder}/in/a.txt`] });
    return changeUntil(once(watcher, 'change').then(([file]) => file.replace(folder, '')));
  },
  async 'tar-v6'(tar) {
    enter({ ...tree, 'out/.keep': '' });
    await tar.c({ gzip: true, file: 'a.tgz' }, ['in']);
    tar.x({ file: 'a.tgz', cwd: 'out', sync: true });
    return [read('out/in/b/c.js'), `${execFileSync('tar', ['tf', 'a.tgz'])}`.split('\n').sort()];
  },
  'tar-fs': async ({ pack, extract }) => (enter(tree), await pipeline(pack('in'), zlib.createGzip(), zlib.createGunzip(), extract('out')), fs.readdirSync('out', { recursive: true }).sort()),
  async 'archiver-v5'(archiver) {
    enter(tree);
    const archive = archiver('zip').directory('in', false);
    await Promise.all([pipeline(archive, fs.createWriteStream('a.zip')), archive.finalize()]);
    return unzip(fs.readFileSync('a.zip'));
  },
  'adm-zip'(Zip) {
    const archive = new Zip(zip());
    archive.addFile('b', Buffer.from('bb'));
    return [archive.readAsText('a.txt'), unzip(archive.toBuffer())];
  },
  async yauzl({ fromBuffer }) {
    const archive = await called((done) => fromBuffer(zip(), done));
    const [entry] = await once(archive, 'entry');
    return [entry.fileName, await text(await called((done) => archive.openReadStream(entry, done)))];
  },
  async yazl({ ZipFile }) {
    const archive = new ZipFile();
    archive.addFile(`${enter(tree)}/in/a.txt`, 'é.txt');
    archive.end();
    return unzip(await buffer(archive.outputStream));
  },
  unzipper: async ({ ParseOne }) => text(Readable.from([zip()]).pipe(ParseOne()).pipe(new PassThrough())),
  fflate: async ({ gzip }) => `${zlib.gunzipSync(await called((done) => gzip(new TextEncoder().encode('é'), done)))}`,
  pako: ({ deflate, inflate }) => [digest(deflate('é'.repeat(999))), inflate(zlib.deflateSync('abc')).length],
  minizlib: ({ Gzip, BrotliDecompress }) => [`${zlib.gunzipSync(new Gzip().end('é').read())}`, `${new BrotliDecompress().end(zlib.brotliCompressSync('é')).read()}`],
  tmp({ fileSync }) {
    const { name, fd, removeCallback } = fileSync({ postfix: '.txt' });
    return [fs.fstatSync(fd).mode.toString(8), removeCallback(), fs.existsSync(name)];
  },
  async 'proper-lockfile'({ lock, check }) {
    enter(tree);
    const release = await lock('in');
    return [await lock('in').catch(({ code }) => code), await release(), await check('in')];
  },
  'write-file-atomic': async (write) => (enter(), await Promise.all([write('a', '1'), write('a', '2', { mode: 0o600 })]), [read('a'), fs.statSync('a').mode]),
  'file-type': async ({ fileTypeFromFile }) => fileTypeFromFile(`${enter({ a: zip() })}/a`),
  'readable-stream': throughStreams,
  'readable-stream-v2': throughStreams,
  through2: (exports) => text(Readable.from(['a', 'b']).pipe((exports.default ?? exports)((chunk, _, done) => done(null, `${chunk}!`)))),
  JSONStream: ({ parse }) => once(Readable.from(['{"rows":[{"a"', ':"é"}]}']).pipe(parse('rows.*')), 'data'),
  'web-streams-polyfill': ({ ReadableStream, TransformStream }) => Array.fromAsync(ReadableStream.from([1, 2]).pipeThrough(new TransformStream({ transform: (n, out) => sleep(1).then(() => out.enqueue(n * 2)) }))),
};
