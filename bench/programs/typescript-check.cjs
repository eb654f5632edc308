// Type-checks and emits one JavaScript library against the ES2020 declarations.
const ts = require('typescript');
const digest = (text) => require('node:crypto').createHash('sha1').update(text).digest('hex').slice(0, 16);
const options = {
  allowJs: true,
  checkJs: true,
  strict: true,
  target: ts.ScriptTarget.ES2020,
  lib: ['lib.es2020.d.ts'],
  types: [],
  outDir: 'unused',
  skipLibCheck: true,
};
const program = ts.createProgram([require.resolve('decimal.js/decimal.js')], options);
const problems = ts.getPreEmitDiagnostics(program).map(({ code, start }) => `${code}@${start}`);
let output = '';
program.emit(undefined, (_, text) => (output += text));
console.log('typescript-check', problems.length, digest(problems.join() + output));
