// Loads the TypeScript compiler (9 MB) and strips the types of one small file.
const ts = require('typescript');
const digest = (text) => require('node:crypto').createHash('sha1').update(text).digest('hex').slice(0, 16);
const { outputText } = ts.transpileModule(
  'export enum Kind { A, B }\nexport class Box<T> { constructor(private value: T) {} }',
  { compilerOptions: { target: 'es2020', module: 'commonjs' } },
);
console.log('typescript-load', digest(outputText));
