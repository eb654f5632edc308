// "exports" and "imports" give the same file or error to import, import.meta.resolve and require as on Node.
import { pathToFileURL } from 'node:url';
import project from './fixtures/project.cjs';
const warnings = [];
process.removeAllListeners('warning').on('warning', (warning) => warnings.push(warning));
const exported = {
  '.': [{ browser: './absent.js' }, 'bare', './a.js'],
  './absent': './absent.js',
  './bare-name': './a',
  './folder': './lib',
  './old/': './lib/',
  './lib/*': './lib/*.js',
  './lib/*.js': './lib/*.js',
  './lib/private/*': null,
  './twice/*': './*/*.js',
  './two/*/*': './a.js',
  './any/*': './*',
  './query': './a.js?x=1#y',
  './spaced': './a%20b.js',
  './slash': './lib%2fb.js',
  './up': './../other/a.js',
  './up-encoded': './%2E%2e/other/a.js',
  './up-tabbed': './.\t./other/a.js',
  './nested': './NODE_MODULES/a.js',
  './absolute': '/a.js',
  './url': 'node:fs',
  './number': 1,
  './empty': [],
  './all-bad': ['bad', 'worse'],
  './null-first': [null, './a.js'],
  './withheld': { node: null, default: './a.js' },
  './falls-through': { node: { browser: './absent.js' }, default: './a.js' },
  './by-kind': { require: './a.js', import: './lib/b.js' },
  './numeric': { 0: './a.js' },
};
const imported = {
  '#a': './own.js', '#absent': './absent.js', '#dep': 'kit', '#dep/*': 'kit/lib/*', '#gone': 'gone', '#up': '../a.js',
  '#url': 'node:fs', '#null': null, '#any/*': './*', '#/*': './*', '#legacy': 'legacy',
};
const manifests = {
  kit: { exports: exported },
  mixed: { exports: { '.': './a.js', node: './a.js' } },
  sugar: { exports: { default: './a.js' } },
  closed: { exports: {}, main: 'a.js' },
  untrue: { exports: false, main: 'a.js' },
  unset: { exports: null, main: 'a.js' },
  legacy: { main: 'a' },
  'legacy-folder': { main: './lib/' },
  'legacy-module': { type: 'module', main: 'a' },
  mainless: { main: 'absent' },
  '@scope/kit': { exports: './a.js' },
};
const app = project({
  'package.json': { name: 'app', exports: { './own': './own.js', './absent': './absent.js' }, imports: imported },
  'own.js': '',
  'ask.mjs': 'export default (id) => import.meta.resolve(id);',
});
for (const [name, manifest] of Object.entries(manifests)) {
  app.write(`node_modules/${name}/package.json`, manifest);
  for (const file of ['a.js', 'a b.js', 'lib/b.js', 'lib/lib.js', 'lib/index.js']) app.write(`node_modules/${name}/${file}`, '');
}
const { default: resolve } = await app.import('./ask.mjs');
const subpaths = [
  ...Object.keys(exported).filter((key) => !key.includes('*')).map((key) => key.slice(1)),
  ...['/', '/unlisted', '/old/b.js', '/lib/b', '/lib/b.js', '/lib/', '/lib/private/b', '/twice/lib', '/two/a/b'],
  ...['a.js?q', 'a.js#h', 'a%20b.js', 'lib//b.js', 'lib/', 'absent/', './a.js', 'lib/%2e%2E/a.js', 'lib\\..\\a.js', 'node_modules/a', 'a%2Fb'].map((rest) => `/any/${rest}`),
];
const specifiers = [
  ...subpaths.map((subpath) => `kit${subpath}`),
  ...Object.keys(manifests).slice(1),
  ...Object.keys(imported).filter((key) => !key.includes('*')),
  ...['#', '#a/', '#unlisted', '#dep/b', '#any/../a.js', '#/own.js', 'app', 'app/own', 'app/absent'],
  ...['sugar/a.js', 'legacy/a', 'legacy/lib', 'legacy/', '@scope', '@scope/kit/a.js', '.hidden', 'a%b', 'gone/a.js'],
];
const rootInURL = pathToFileURL(app.at('')).pathname;
const brief = (text) => app.hideRoot(text).replace(rootInURL, '<path>').split('\n')[0].replaceAll('node_modules/', '');
for (const id of specifiers) {
  const outcome = (action, describe) => Promise.try(action, id).then(brief, describe);
  // The wording of a faulty manifest's error is Coil's own.
  const inFull = (error) => (error.code === 'ERR_INVALID_PACKAGE_CONFIG' ? error.code : `${error.code} ${brief(error.message)}`);
  console.log(JSON.stringify(id), await outcome(resolve, inFull));
  console.log('  import', await outcome(() => app.import(id).then(() => 'loads'), (error) => error.code));
  console.log('  require', await outcome(app.require.resolve, inFull));
}
await new Promise(setImmediate);
console.log(app.hideRoot(warnings.find(({ code }) => code === 'DEP0151').message));
