// What a program can ask about its own process and heap, where the answers have a fixed shape or agree with each other.
const os = require('node:os');
const v8 = require('node:v8');
const vm = require('node:vm');

const codeOf = (action) => Promise.try(action).then(() => 'accepted', (error) => error.code);

(async () => {
  const flags = process.allowedNodeEnvironmentFlags;
  console.log(['--require', '-r', 'no_warnings', '--stack-trace-limit=5', '--eval', '--made-up'].map((flag) => flags.has(flag)));
  console.log(flags.add('--made-up').has('--made-up'), flags.delete('--require'), flags instanceof Set);

  console.log(navigator.hardwareConcurrency === os.availableParallelism(), navigator.userAgent, navigator.languages[0] === navigator.language);
  console.log(await codeOf(() => new Navigator()));

  const { header, javascriptStack, environmentVariables } = process.report.getReport(new Error('asked'));
  console.log(header.event, header.trigger, header.processId === process.pid, header.cwd === process.cwd(), javascriptStack.message);
  console.log(environmentVariables.PATH === process.env.PATH);

  // Only the identity that the process has already, and arguments that are refused before any change.
  console.log(await codeOf(() => process.seteuid(process.geteuid())), await codeOf(() => process.setegid(process.getegid())));
  for (const change of [() => process.setuid({}), () => process.setgid('no such group'), () => process.setgroups([-1]), () => process.initgroups(null, 0)]) {
    console.log(await codeOf(change));
  }

  const before = v8.getHeapStatistics();
  const { total } = await vm.measureMemory({ execution: 'eager' });
  console.log(before.used_heap_size > 0, before.used_heap_size <= before.total_heap_size, before.total_heap_size <= before.heap_size_limit);
  console.log(total.jsMemoryEstimate > 0, total.jsMemoryRange.length, await codeOf(() => vm.measureMemory({ mode: 'all' })));

  const [kept, dropped] = (globalThis.held = [{ name: 'kept' }, { name: 'dropped' }]);
  const report = ({ name }, event) => console.log('finalized', name, event);
  for (const each of [kept, dropped]) process.finalization.register(each, report);
  process.finalization.registerBeforeExit(kept, report);
  process.finalization.unregister(dropped);
  console.log(await codeOf(() => process.finalization.register(1, report)));
})();
