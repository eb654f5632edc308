// Previews and console messages, for a script that has broken its own builtins.
const inspector = require('node:inspector');
const vm = require('node:vm');

const session = new inspector.Session();
session.connect();
function post(method, params) {
  let answer;
  session.post(method, params, (error, result) => (answer = error?.message ?? result));
  return answer;
}
const evaluate = (expression, options) => post('Runtime.evaluate', { expression, ...options }).result;

for (const expression of [
  '({ a: 1, b: "two", c: [3], d() {}, get e() { throw 1 }, f: 6 })',
  'new Map([["key", { deep: true }]])',
  'new (class Point { #x = 1; y = 2 })',
  'Promise.resolve(4)',
  'new Uint8Array(2)',
]) {
  globalThis.shown = vm.runInThisContext(expression);
  const { map, [Symbol.iterator]: iterator } = Array.prototype;
  Array.prototype.map = Array.prototype[Symbol.iterator] = null;
  const { className, preview } = evaluate('shown', { generatePreview: true });
  Object.assign(Array.prototype, { map, [Symbol.iterator]: iterator });
  const entries = preview.entries?.map(({ key, value }) => [key.description, value.properties]);
  console.log(className, preview.description, preview.overflow, JSON.stringify([preview.properties, entries]));
}
console.log(evaluate('typeof require', { includeCommandLineAPI: true }).value);

const heard = [];
session.on('Runtime.executionContextCreated', ({ params }) => params.context.auxData.isDefault || heard.push(params.context.name));
post('Runtime.enable');
session.on('Runtime.consoleAPICalled', ({ params }) => heard.push([params.type, params.args[0].value, params.executionContextId]));
inspector.console.warn('only for the client');
inspector.console.count('laps');
inspector.console.assert(true, 'never');
inspector.console.group('group');
vm.runInContext('console.error("from a context")', vm.createContext({}, { name: 'sandbox' }));
session.disconnect();
console.log(heard);
