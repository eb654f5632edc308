const { buffer, called, command, digest, enter, read } = require('../support.cjs');

const app = { 'main.js': "import { add } from './add.js'; console.log(add(1, 2));", 'add.js': 'export const add = (a, b) => a + b; export const unused = 1;' };
const typed = 'enum E { A = 1 } const n: number = E.A; export const f = <T,>(a?: T) => a ?? n;';
const css = '.a { color: #ff0000; margin: 0px 0px; user-select: none } .b { color: #ff0000 }';
const bundle = async (start) => (enter(app), (await (await start({ input: 'main.js' })).generate({ format: 'cjs' })).output[0].code);
const postcssWith = async (plugin) => (await require('postcss')([plugin]).process(css, { from: undefined })).css;

module.exports = {
  rollup: ({ rollup }) => bundle(rollup),
  'rollup-v3': ({ rollup }) => bundle(rollup),
  rolldown: ({ rolldown }) => bundle(rolldown),
  async 'vite-v5'({ build }) {
    const root = enter({ ...app, 'index.html': '<script type="module" src="/main.js"></script>' });
    return (await build({ root, logLevel: 'silent', build: { write: false, modulePreload: false } })).output.map((file) => file.code ?? file.fileName);
  },
  async 'webpack-v4'(webpack) {
    // It asks for MD4 in places, which OpenSSL 3 does not offer.
    const crypto = require('node:crypto');
    const { createHash } = crypto;
    crypto.createHash = (name) => createHash(name === 'md4' ? 'md5' : name);
    const context = enter(app);
    const stats = await called((done) => webpack({ mode: 'development', context, entry: './main.js', output: { path: `${context}/out` } }, done));
    return [stats.hasErrors(), digest(read('out/main.js'))];
  },
  browserify: async (browserify) => (enter({ 'a.js': "console.log(require('./b'))", 'b.js': 'module.exports = 1' }), digest(await buffer(browserify('a.js').bundle().pipe(new (require('node:stream').PassThrough)())))),
  gulp() {
    enter({ 'src/a.txt': 'é', 'gulpfile.js': "const { src, dest } = require('gulp'); exports.default = () => src('src/*').pipe(dest('out'));" });
    return [command('gulp/bin/gulp.js').status, read('out/a.txt')];
  },
  grunt() {
    enter({ 'Gruntfile.js': "module.exports = (g) => g.registerTask('default', () => g.log.ok(g.template.process('<%= 1 + 1 %>')));" });
    return command('grunt/bin/grunt', '--no-color');
  },
  '@swc/core': async ({ transform }) => (await transform(typed, { jsc: { parser: { syntax: 'typescript' }, target: 'es2017' } })).code,
  sucrase: ({ transform }) => transform(typed, { transforms: ['typescript', 'imports'] }).code,
  'tsx/cjs/api': () => (enter({ 'a.ts': `${typed} console.log(f());` }), command('tsx/dist/cli.mjs', 'a.ts')),
  jiti: async ({ createJiti }) => (await createJiti(`${enter({ 'a.ts': typed })}/`, { fsCache: false }).import('./a.ts')).f(),
  '@babel/core': async ({ transformAsync }) => (await transformAsync('let a = b?.c', { configFile: false, plugins: [() => ({ visitor: { Identifier: ({ node }) => void (node.name += '1') } })] })).code,
  '@babel/parser': ({ parse }) => digest(JSON.stringify(parse(`${typed} <a b />`, { sourceType: 'module', plugins: ['typescript', 'jsx'] }))),
  '@babel/traverse'({ default: traverse }) {
    const found = [];
    traverse(require('@babel/parser').parse('let a; function f(b) { return a + b + c }'), { Function: ({ scope }) => void found.push(Object.keys(scope.getAllBindings())) });
    return found;
  },
  'oxc-parser': ({ parseSync }) => parseSync('a.ts', typed).program.body.map(({ type }) => type),
  'typescript-v4': (ts) => ts.transpileModule(typed, { compilerOptions: { target: 'es5' } }).outputText,
  'ts-morph'({ Project }) {
    const file = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true }).createSourceFile('a.ts', typed);
    file.getVariableDeclaration('n').rename('count');
    return file.getFullText();
  },
  recast({ parse, print }) {
    const tree = parse('var  a = 1; // kept\nf( a );');
    tree.program.body[0].kind = 'let';
    return print(tree).code;
  },
  'magic-string'(exports) {
    const source = new (exports.default ?? exports)('a = 1').overwrite(0, 1, 'answer').prepend('let ');
    return [`${source}`, source.generateMap({ hires: true }).toUrl()];
  },
  'source-map': ({ SourceMapConsumer }) => SourceMapConsumer.with({ version: 3, sources: ['a.ts'], names: [], mappings: 'AASI,IACA' }, null, (map) => map.originalPositionFor({ line: 1, column: 5 })),
  'uglify-js': ({ minify }) => minify('function add(first, second) { var unused; return first + second } console.log(add(1, 2))', { toplevel: true }).code,
  async 'eslint-v8'({ ESLint }) {
    const linter = new ESLint({ useEslintrc: false, fix: true, overrideConfig: { rules: { semi: 2, 'no-undef': 2 } } });
    return (await linter.lintText('var a = b')).map(({ output, messages }) => [output, messages[0].message]);
  },
  'prettier-v2': ({ format }) => format('const a={b:1,"c":[1,2]};if(a){f(a)}', { parser: 'babel' }),
  stylelint: async ({ default: esm, ...cjs }) => (await (esm ?? cjs).lint({ code: 'a { color: #ffz }', config: { rules: { 'color-no-invalid-hex': true } } })).results[0].warnings.map(({ text }) => text),
  less: async (less) => (enter({ 'v.less': '@c: #336;' }), (await less.render('@import "v"; .a { .b { color: lighten(@c, 10%); width: (2px * 3) } }')).css),
  stylus: (stylus) => stylus.render('c = #336\n.a\n  .b\n    color lighten(c, 10%)'),
  lightningcss: ({ transform }) => `${transform({ filename: 'a.css', code: Buffer.from(css), minify: true }).code}`,
  autoprefixer: (autoprefixer) => postcssWith(autoprefixer({ overrideBrowserslist: ['safari 12'] })),
  cssnano: (cssnano) => postcssWith((cssnano.default ?? cssnano)()),
  'clean-css': (CleanCss) => new CleanCss({ level: 2 }).minify(css).styles,
  tailwindcss: async ({ compile }) => (await compile('@theme { --spacing: 4px } @tailwind utilities;')).build(['p-2', 'hover:flex']),
  '@tailwindcss/oxide': ({ Scanner }) => new Scanner({}).scanFiles([{ content: '<a class="p-2 md:flex">', extension: 'html' }]),
  svgo: ({ optimize }) => optimize('<svg xmlns="http://www.w3.org/2000/svg"><g><rect x="1.0001" width="10" height="10" fill="#ff0000"/></g></svg>').data,
  'html-minifier-terser': ({ minify }) => minify('<p  class="a"> b </p> <script> var first = 1 + 2 </script>', { collapseWhitespace: true, minifyJS: true }),
  async 'enhanced-resolve'({ create }) {
    const folder = enter({ 'lib/index.ts': '' });
    return (await called((done) => create({ extensions: ['.ts'] })(folder, './lib', done))).replace(folder, '');
  },
  cosmiconfig: async ({ cosmiconfig }) => (enter({ '.arc.yaml': 'a: 1', 'b.config.mjs': 'export default { b: 2 }' }), Promise.all(['a', 'b'].map(async (name) => (await cosmiconfig(name).search()).config))),
  browserslist: (browserslist) => browserslist('firefox 100-102, node 18.0'),
  'core-js/stable/index.js': () => [structuredClone(new Map([[1, 2]])).get(1), [Promise, Symbol, URL, RegExp, Set, Array.prototype.at].map((builtin) => builtin.name), new URL('http://é.com').host],
};
