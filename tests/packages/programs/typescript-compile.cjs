// The TypeScript compiler checks a module against its standard library, and compiles a file of RxJS.
const fs = require('node:fs');
const ts = require('typescript');
const { scratchFolder } = require('../support/index.cjs');

const folder = scratchFolder({
  'shapes.ts': `export type Shape = { kind: 'circle'; radius: number } | { kind: 'square'; side: number };
export const area = (shape: Shape) => (shape.kind === 'circle' ? Math.PI * shape.radius ** 2 : shape.radius);
export const labels: number[] = [1, 2].map((size) => size.toFixed(1));`,
});
const options = { strict: true, lib: ['lib.es5.d.ts'], types: [], skipLibCheck: true, declaration: true };
const program = ts.createProgram([`${folder}/shapes.ts`], options);
for (const { code, messageText } of program.getSemanticDiagnostics()) console.log(code, ts.flattenDiagnosticMessageText(messageText, '\n'));
program.emit(undefined, (_name, text) => console.log(text));

const source = fs.readFileSync(require.resolve('rxjs/package.json').replace('package.json', 'src/internal/AsyncSubject.ts'), 'utf8');
console.log(ts.transpileModule(source, { compilerOptions: { target: 'es2017', module: 'commonjs', removeComments: true } }).outputText);
