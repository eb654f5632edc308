// The module classes link through the caller's function, and evaluate in a context.
const vm = require('node:vm');
if (vm.SourceTextModule === undefined) {
  new (require('node:worker_threads').Worker)(__filename, { execArgv: ['--experimental-vm-modules'] });
} else {
  (async () => {
    const context = vm.createContext({ base: 40 });
    const two = new vm.SyntheticModule(['two'], function () { this.setExport('two', 2); }, { context });
    const main = new vm.SourceTextModule('import { two } from "two"; export const sum = base + two, who = import.meta.who, again = await import("two");', {
      context,
      initializeImportMeta: (meta) => { meta.who = 'me'; },
      importModuleDynamically: () => two,
    });
    console.log(main.status, main.dependencySpecifiers, await main.evaluate().catch((error) => error.code));
    await main.link(() => two);
    await main.evaluate();
    console.log(main.status, main.namespace.sum, main.namespace.who, main.namespace.again === two.namespace);
    const failing = new vm.SourceTextModule('throw 7');
    await failing.link(() => {});
    console.log(await failing.evaluate().catch((error) => error), failing.status, failing.error);
  })();
}
