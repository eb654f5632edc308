// A context has its own builtins and forwards its globals to the sandbox; a script can run in any, within a time limit.
const vm = require('node:vm');
const attempt = (run) => { try { return run(); } catch (error) { return `${error.name} ${error.code} ${error.message}`; } };
const sandbox = vm.createContext({ count: 1 });
const script = new vm.Script('var seen = typeof process; function twice(n) { return n * 2 } count = twice(count)');
script.runInContext(sandbox);
console.log(script.runInContext(sandbox), sandbox, script.runInNewContext({ count: 5 }));
console.log(vm.runInContext('[]', sandbox) instanceof Array, vm.isContext(sandbox), vm.isContext({}));

const declaring = new vm.Script('let declared = 1');
console.log(typeof declared, declaring.runInContext(sandbox), attempt(() => declaring.runInContext(sandbox)).split(' ')[0]);
try { new vm.Script('\n  a b', { filename: 'page.js', lineOffset: 10 }); } catch (error) { console.log(error.stack.split('\n').slice(0, 5)); }
console.log(vm.runInThisContext('new Error().stack', { filename: 'here.js', lineOffset: 4 }).match(/here.js:\d+/)[0]);

console.log(attempt(() => vm.runInNewContext('try { for (;;); } finally { escaped = true }', sandbox, { timeout: 20 })), sandbox.escaped);
console.log(attempt(() => vm.runInNewContext('eval("1")', {}, { contextCodeGeneration: { strings: false } })));
const ordered = { log: [] };
vm.runInNewContext('Promise.resolve().then(() => log.push("job"))', ordered, { microtaskMode: 'afterEvaluate' });
console.log(ordered.log);

console.log(vm.compileFunction('return a + b + count', ['a'], { parsingContext: sandbox, contextExtensions: [{ b: 10 }] })(100));
console.log(attempt(() => vm.compileFunction('}); (function () {')));
vm.runInThisContext('import("node:os")').catch((error) => console.log(error.code));
