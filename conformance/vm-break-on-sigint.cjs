// With breakOnSigint, SIGINT ends a busy script past its own catch, and the program goes on.
const vm = require('node:vm');
const busy = 'try { interrupt(); for (;;); } catch { "caught" }';
try {
  vm.runInNewContext(busy, { interrupt: () => process.kill(process.pid, 'SIGINT') }, { breakOnSigint: true });
} catch (e) { console.log(e.code, e.message); }
console.log(vm.runInThisContext('6 * 7', { breakOnSigint: true }), process.listenerCount('SIGINT'));
