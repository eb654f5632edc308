// registerHooks serves require and import, the newest hook first; register serves import.
const { register, registerHooks } = require('node:module');
const { pathToFileURL } = require('node:url');
const p = require('./fixtures/project.cjs')({
  'a.cjs': 'module.exports = "WORD"',
  'b.mjs': 'export default "WORD"',
  'c.cjs': 'module.exports = "WORD"',
  'hooks.mjs': `
    let greeting;
    export async function initialize(data) { greeting = data.greeting + (await import('node:path')).sep; }
    export const resolve = async (specifier, context, next) => specifier === 'greeting' ? { url: 'made:greeting', shortCircuit: true } : next(specifier);
    export const load = async (url, context, next) =>
      url === 'made:greeting' ? { format: 'module', source: 'export default ' + JSON.stringify(greeting), shortCircuit: true } : next(url);`,
});
const replacing = (from, to) => registerHooks({
  load(url, context, next) {
    const result = next(url, context);
    return result.source ? { ...result, source: `${result.source}`.replace(from, to) } : result;
  },
});
const hooks = [replacing('WORD', 'first'), replacing('first', 'first, second')];
hooks.push(registerHooks({ resolve: (specifier, context, next) => specifier === 'lazy' ? { url: 'x:' } : next(specifier.replace('@/', './'), context) }));
(async () => {
  console.log(p.require('@/a.cjs'), (await p.import('@/b.mjs')).default, await p.import('lazy').catch((error) => error.code));
  for (const hook of hooks) hook.deregister();
  console.log(p.require('./c.cjs'));
  register(pathToFileURL(p.at('hooks.mjs')), { data: { greeting: 'hello' } });
  console.log((await p.import('greeting')).default);
})();
