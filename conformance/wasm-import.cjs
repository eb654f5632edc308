// A .wasm file can be imported as an instance or as its source, and can import other modules.
const { writeFileSync } = require('node:fs');
const { registerHooks } = require('node:module');
const assemble = require('./fixtures/wasm.cjs');

const project = require('./fixtures/project.cjs')({
  'log.mjs': 'export const log = (number) => console.log("started with", number);',
  'source.mjs': 'import source module from "./counter.wasm"; export default module; export const later = (name) => import.source(name);',
  'not-source.mjs': 'import source module from "./log.mjs";',
});
const write = (name, parts) => writeFileSync(project.at(name), assemble(parts));
write('counter.wasm', { from: './log.mjs', imports: [['log', 'func', 'i32 ->']], global: ['mut i32', 'i32.const 5'], start: 1, funcs: { 'a "name"': ['->', 'global.get 0 call 0'] } });
write('user.wasm', { from: './counter.wasm', imports: [['global', 'global', 'mut i32']], funcs: { set: ['i32 ->', 'local.get 0 global.set 0'] } });
write('reserved.wasm', { funcs: { 'wasm:name': ['->', ''] } });
write('unmet.wasm', { from: './log.mjs', imports: [['missing', 'func', '->']] });
project.write('broken.wasm', 'text');
process.on('warning', (warning) => console.log(warning.name));

async function main() {
  const { default: source, later } = await project.import('./source.mjs');
  console.log(source instanceof WebAssembly.Module, source === (await later('./counter.wasm')));
  const [user, counter] = [await project.import('./user.wasm'), await project.import('./counter.wasm')];
  await new Promise(setImmediate);
  user.set(6);
  counter['a "name"']();
  console.log(Object.keys(counter), counter.global);
  for (const name of ['./not-source.mjs', './reserved.wasm', './unmet.wasm', './broken.wasm'])
    await project.import(name).catch(() => console.log(name, 'fails'));
  await later('./log.mjs').catch((error) => console.log(error.name));

  const bytes = assemble({ funcs: { seven: ['-> i32', 'i32.const 7'] } });
  console.log((await import(`data:application/wasm;base64,${Buffer.from(bytes).toString('base64')}`)).seven());
  registerHooks({
    load(url, context, next) {
      const { format, source } = next(url, context);
      console.log(format, source.length > 8);
      return { format, source: bytes };
    },
  });
  console.log((await project.import('./counter.wasm?again')).seven());
}

main();
