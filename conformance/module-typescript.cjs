// Types are blanked, so lines and columns stay; what would need compiling is refused.
const p = require('./fixtures/project.cjs')({
  'shape.ts': 'export interface Shape { sides: number }\nexport const sides = (shape: Shape): number => shape.sides;',
  'user.mts': 'import { type Shape, sides } from "./shape.ts";\nexport default sides({ sides: 3 } satisfies Shape);',
  'throws.cts': 'type A = {\n  b: 1\n};\nconst c: A = null!; throw new Error("here");',
  'enum.ts': 'enum Colour { Red }',
  'node_modules/typed/index.ts': 'export const a: number = 1;',
});
p.import('./user.mts').then(({ default: sides }) => {
  console.log(sides);
  try { p.require('./throws.cts'); } catch (error) { console.log(error.stack.match(/throws\.cts:\d+/)[0]); }
  for (const name of ['./enum.ts', 'typed/index.ts']) try { p.require(name); } catch (error) { console.log(error.name, error.code); }
  console.log(JSON.stringify(require('node:module').stripTypeScriptTypes('let a: number = f<string>(1);')));
});
